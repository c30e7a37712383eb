#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os.h"
#include "base/text.h"

static clouddns_status cannot_read(const char *name, int number, clouddns_error **err)
{
    char reason[CDNS_ERRNO_SIZE];
    clouddns_status status = number == ENOENT ? CLOUDDNS_ERR_NOT_FOUND : CLOUDDNS_ERR_INPUT;
    return cdns_fail(err, status, "%s: %s", name, cdns_errno_text(number, reason));
}

clouddns_status cdns_file_read_more(const clouddns_context *context, int descriptor,
                                    const char *name, cdns_buf *out, bool *ended,
                                    clouddns_error **err)
{
    for (;;) {
        CDNS_TRY(clouddns_context_check(context, err));
        struct pollfd ready = {.fd = descriptor, .events = POLLIN};
        int polled = poll(&ready, 1, CDNS_POLL_MS);
        if (polled == 0)
            continue;
        char chunk[16384];
        ssize_t length = polled < 0 ? -1 : read(descriptor, chunk, sizeof chunk);
        if (length < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (length < 0)
            return errno == ENOMEM ? cdns_no_memory(err) : cannot_read(name, errno, err);
        *ended = length == 0;
        cdns_buf_add_bytes(out, chunk, (size_t)length);
        return cdns_buf_check(out, err);
    }
}

clouddns_status cdns_file_read_descriptor(const clouddns_context *context, int descriptor,
                                          const char *name, size_t limit, cdns_buf *out,
                                          clouddns_error **err)
{
    struct stat info;
    bool too_large =
        fstat(descriptor, &info) == 0 && S_ISREG(info.st_mode) && (uint64_t)info.st_size > limit;
    cdns_buf_truncate(out, 0);
    for (bool ended = false; !too_large; too_large = out->length > limit) {
        CDNS_TRY(cdns_file_read_more(context, descriptor, name, out, &ended, err));
        if (ended)
            return CLOUDDNS_OK;
    }
    return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s: larger than the limit of %zu bytes", name,
                     limit);
}

clouddns_status cdns_file_read(const char *path, size_t limit, cdns_buf *out, clouddns_error **err)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return cannot_read(path, errno, err);
    clouddns_status status = cdns_file_read_descriptor(NULL, descriptor, path, limit, out, err);
    close(descriptor);
    return status;
}

static clouddns_status from_utf16(cdns_buf *text, const char *encoding, const char *name,
                                  clouddns_error **err)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT,
                         "%s: this system cannot read UTF-16; save it as UTF-8", name);
    cdns_buf utf8 = {0};
    char *in = text->data;
    size_t left = text->length;
    bool broken = false;
    while (left && !broken) {
        char chunk[4096];
        char *end = chunk;
        size_t room = sizeof chunk;
        broken = iconv(converter, &in, &left, &end, &room) == (size_t)-1 && errno != E2BIG;
        cdns_buf_add_bytes(&utf8, chunk, sizeof chunk - room);
    }
    iconv_close(converter);
    size_t done = text->length - left;
    cdns_buf_wipe(text);
    *text = utf8;
    if (broken)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s: broken UTF-16 at byte %zu", name, done);
    return cdns_buf_check(text, err);
}

/* Without a byte order mark, the zero half of a first ASCII character shows that it is UTF-16. */
static const char *utf16_encoding(const cdns_buf *text)
{
    const unsigned char *bytes = (const unsigned char *)text->data;
    if (text->length < 2)
        return NULL;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]))
        return "UTF-16LE";
    if ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]))
        return "UTF-16BE";
    return NULL;
}

clouddns_status cdns_text_decode(cdns_buf *text, const char *name, clouddns_error **err)
{
    const char *encoding = utf16_encoding(text);
    if (encoding)
        CDNS_TRY(from_utf16(text, encoding, name, err));
    if (cdns_after(text->data, "\xef\xbb\xbf")) {
        memmove(text->data, text->data + 3, text->length - 3);
        cdns_buf_truncate(text, text->length - 3);
    }
    const char *bytes = cdns_buf_text(text);
    if (strlen(bytes) == text->length)
        return CLOUDDNS_OK;
    size_t line = 1;
    for (; *bytes; bytes++)
        line += *bytes == '\n';
    return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s:%zu: a NUL byte; this is not a text file", name,
                     line);
}

clouddns_status cdns_file_read_text(const char *path, size_t limit, cdns_buf *out,
                                    clouddns_error **err)
{
    CDNS_TRY(cdns_file_read(path, limit, out, err));
    return cdns_text_decode(out, path, err);
}
