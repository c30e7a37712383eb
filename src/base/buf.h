/* Growing text. After a failed allocation it takes nothing more, so callers check once. */
#ifndef CDNS_BASE_BUF_H
#define CDNS_BASE_BUF_H

#include <stdarg.h>

#include "base/error.h"

typedef struct {
    char *data; /* ends in NUL, if it is not NULL */
    size_t length;
    size_t capacity;
    bool failed;
} cdns_buf;

void cdns_buf_add_bytes(cdns_buf *buf, const void *bytes, size_t length);
void cdns_buf_add(cdns_buf *buf, const char *text);
void cdns_buf_add_char(cdns_buf *buf, char c);
void cdns_buf_add_uint(cdns_buf *buf, uint64_t number);
void cdns_buf_printf(cdns_buf *buf, const char *format, ...) CDNS_PRINTF(2, 3);
void cdns_buf_vprintf(cdns_buf *buf, const char *format, va_list args) CDNS_PRINTF(2, 0);

/* Adds text with control characters and broken UTF-8 written as \xNN. */
void cdns_buf_add_printable(cdns_buf *buf, const char *text);

/* Never NULL. */
const char *cdns_buf_text(const cdns_buf *buf);

/* Cuts the text to `length` bytes, and keeps the memory. */
void cdns_buf_truncate(cdns_buf *buf, size_t length);

clouddns_status cdns_buf_check(const cdns_buf *buf, clouddns_error **err);

/* Empties the buffer into a string to free(); NULL if memory ran out at any point. */
char *cdns_buf_take(cdns_buf *buf);
clouddns_status cdns_buf_finish(cdns_buf *buf, char **out, clouddns_error **err);

void cdns_buf_free(cdns_buf *buf);

/* Like cdns_buf_free, for a secret: overwrites it first. */
void cdns_buf_wipe(cdns_buf *buf);

#endif
