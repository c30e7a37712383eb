#include "base/buf.h"

#include <openssl/crypto.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/control_chars.h"
#include "base/text.h"

static bool grow(cdns_buf *buf, size_t more)
{
    size_t capacity = (buf->length + more) / 2 * 3 + 64;
    char *data = more < SIZE_MAX / 4 ? realloc(buf->data, capacity) : NULL;
    if (!data) {
        buf->failed = true;
        return false;
    }
    buf->data = data;
    buf->capacity = capacity;
    data[buf->length] = '\0';
    return true;
}

static inline bool reserve(cdns_buf *buf, size_t more)
{
    return !buf->failed && ((buf->data && more < buf->capacity - buf->length) || grow(buf, more));
}

void cdns_buf_add_bytes(cdns_buf *buf, const void *bytes, size_t length)
{
    if (!reserve(buf, length) || length == 0)
        return;
    memcpy(buf->data + buf->length, bytes, length);
    buf->length += length;
    buf->data[buf->length] = '\0';
}

void cdns_buf_add(cdns_buf *buf, const char *text)
{
    cdns_buf_add_bytes(buf, text, strlen(text));
}

void cdns_buf_add_char(cdns_buf *buf, char c)
{
    if (reserve(buf, 1)) {
        buf->data[buf->length++] = c;
        buf->data[buf->length] = '\0';
    }
}

void cdns_buf_add_uint(cdns_buf *buf, uint64_t number)
{
    char digits[20];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + number % 10);
    while (number /= 10);
    cdns_buf_add_bytes(buf, digits + start, sizeof digits - start);
}

void cdns_buf_vprintf(cdns_buf *buf, const char *format, va_list args)
{
    if (!reserve(buf, strlen(format)))
        return;
    va_list again;
    va_copy(again, args);
    size_t room = buf->capacity - buf->length;
    int length = vsnprintf(buf->data + buf->length, room, format, args);
    if (length < 0)
        buf->failed = true;
    else if ((size_t)length >= room && reserve(buf, (size_t)length))
        (void)vsnprintf(buf->data + buf->length, (size_t)length + 1, format, again);
    va_end(again);
    if (!buf->failed)
        buf->length += (size_t)length;
    buf->data[buf->length] = '\0';
}

void cdns_buf_printf(cdns_buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    cdns_buf_vprintf(buf, format, args);
    va_end(args);
}

void cdns_buf_add_printable(cdns_buf *buf, const char *text)
{
    while (*text) {
        size_t length = cdns_utf8_length(text);
        if (length == 0 || cdns_control_char(text, length)) {
            cdns_buf_printf(buf, "\\x%02x", (unsigned char)*text);
            length = 1;
        } else {
            cdns_buf_add_bytes(buf, text, length);
        }
        text += length;
    }
}

const char *cdns_buf_text(const cdns_buf *buf)
{
    return buf->data ? buf->data : "";
}

void cdns_buf_truncate(cdns_buf *buf, size_t length)
{
    if (length < buf->length) {
        buf->length = length;
        buf->data[length] = '\0';
    }
}

clouddns_status cdns_buf_check(const cdns_buf *buf, clouddns_error **err)
{
    return buf->failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

char *cdns_buf_take(cdns_buf *buf)
{
    char *text = NULL;
    if (reserve(buf, 0)) {
        text = buf->data;
        buf->data = NULL;
    }
    cdns_buf_free(buf);
    return text;
}

clouddns_status cdns_buf_finish(cdns_buf *buf, char **out, clouddns_error **err)
{
    *out = cdns_buf_take(buf);
    return *out ? CLOUDDNS_OK : cdns_no_memory(err);
}

void cdns_buf_free(cdns_buf *buf)
{
    free(buf->data);
    *buf = (cdns_buf){0};
}

void cdns_buf_wipe(cdns_buf *buf)
{
    if (buf->data)
        OPENSSL_cleanse(buf->data, buf->capacity);
    cdns_buf_free(buf);
}
