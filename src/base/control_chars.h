/* The characters that are escaped wherever input is shown. */
#ifndef CDNS_BASE_CONTROL_CHARS_H
#define CDNS_BASE_CONTROL_CHARS_H

#include <stddef.h>
#include <stdint.h>

/* The code point of the `length` bytes of UTF-8 at `text`, if that character is a control
 * character, or can end a line, reorder what is shown or stop a YAML reader. Else 0. */
static inline uint32_t cdns_control_char(const char *text, size_t length)
{
    uint32_t point = (unsigned char)text[0] & (length == 1 ? 0x7fU : 0x7fU >> length);
    for (size_t i = 1; i < length; i++)
        point = point << 6 | ((unsigned char)text[i] & 0x3fU);
    if (point < 0xa0)
        return point < 0x20 || point >= 0x7f ? point : 0;
    if ((point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069))
        return point;
    return point == 0xfeff || point == 0xfffe || point == 0xffff ? point : 0;
}

#endif
