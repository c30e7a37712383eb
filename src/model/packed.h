/* Strings laid end to end, each with its NUL, so that two sorted lists compare with one memcmp. */
#ifndef CDNS_MODEL_PACKED_H
#define CDNS_MODEL_PACKED_H

#include <string.h>

#include "base/buf.h"
#include "base/list.h"

enum {
    CDNS_PACKED_MOST = UINT16_MAX
};

typedef struct {
    const char *bytes;
    size_t size;
    size_t count;
} cdns_packed;

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be bracketed. */
#define CDNS_EACH_PACKED(item, packed)                                                             \
    for (const char *item = (packed).bytes, *item##_end = item + (packed).size; item < item##_end; \
         item += strlen(item) + 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* NULL past the end. */
const char *cdns_packed_at(cdns_packed packed, size_t index);
bool cdns_packed_equal(cdns_packed a, cdns_packed b);

/* Adds a string and its NUL. */
void cdns_packed_add(cdns_buf *buf, const char *text);

/* The strings in `buf`, as they are, or after sorting them in place and dropping repeats. */
cdns_packed cdns_packed_view(const cdns_buf *buf);
cdns_packed cdns_packed_sort(cdns_buf *buf);

/* Adds the strings with ", " between them. */
void cdns_packed_join(cdns_packed packed, cdns_buf *out);

#endif
