#include "source/document/diagnose.h"

#include <inttypes.h>

#include "base/control_chars.h"
#include "base/text.h"

enum {
    MAX_SHOWN_BYTES = 120,
    NO_BREAK_SPACE = 0xa0,
};

typedef struct {
    const char *start;
    const char *end; /* before the line break */
} span;

/* Moves *at to the start of the next line. */
static span next_line(const cdns_yaml_text *yaml, const char **at)
{
    const char *limit = yaml->text + yaml->length;
    const char *newline = memchr(*at, '\n', (size_t)(limit - *at));
    span line = {*at, newline ? newline : limit};
    *at = newline ? newline + 1 : limit;
    line.end -= line.end > line.start && line.end[-1] == '\r';
    return line;
}

/* The code point at `at` if it looks like a space or like nothing, else 0. */
static uint32_t invisible_char(const char *at)
{
    size_t length = cdns_utf8_length(at);
    if (length < 2)
        return 0;
    uint32_t point = (unsigned char)*at & (0x7fU >> length);
    for (size_t i = 1; i < length; i++)
        point = point << 6 | ((unsigned char)at[i] & 0x3fU);
    bool invisible = point == NO_BREAK_SPACE || point == 0xad ||
                     (point >= 0x2000 && point <= 0x200f) || point == 0x202f || point == 0x205f ||
                     point == 0x2060 || point == 0x3000;
    return invisible ? point : cdns_control_char(at, length);
}

static void add_quoted(span line, size_t number, cdns_buf *out)
{
    cdns_buf_printf(out, "; line %zu is \"", number);
    const char *at = line.start;
    while (at < line.end && at - line.start < MAX_SHOWN_BYTES) {
        size_t length = cdns_utf8_length(at);
        if (*at == '\t')
            cdns_buf_add(out, "\\t");
        else if (invisible_char(at))
            cdns_buf_printf(out, "\\u%04" PRIx32, invisible_char(at));
        else if (!length || cdns_control_char(at, length))
            cdns_buf_printf(out, "\\x%02x", (unsigned char)*at);
        else
            cdns_buf_add_bytes(out, at, length);
        at += length ? length : 1;
    }
    cdns_buf_add(out, at < line.end ? "...\"" : "\"");
}

void cdns_yaml_add_line(const cdns_yaml_text *yaml, size_t number, cdns_buf *out)
{
    const char *at = yaml->text;
    span line = {at, at};
    for (size_t i = 0; i < number; i++)
        line = next_line(yaml, &at);
    if (line.start < line.end && !yaml->secret)
        add_quoted(line, number, out);
}

/* Values and comments may hold any character, so the search ends just after the first colon. */
static uint32_t invisible_char_at_key(span line)
{
    for (const char *at = line.start; at < line.end && !strchr("#\"'", *at); at++) {
        uint32_t point = invisible_char(at + (*at == ':'));
        if (point || *at == ':')
            return point;
    }
    return 0;
}

static bool add_cause_of_line(const cdns_yaml_text *yaml, span line, cdns_buf *out)
{
    const char *content = line.start;
    while (content < line.end && (*content == ' ' || *content == '\t'))
        content++;
    uint32_t point = invisible_char_at_key(line);
    if (line.end - line.start >= 3 && memcmp(line.start, "```", 3) == 0)
        cdns_buf_add(out, "; the cause is a Markdown code fence: remove it");
    else if (!yaml->valid && content < line.end && *content != '#' &&
             memchr(line.start, '\t', (size_t)(content - line.start)))
        cdns_buf_add(out, "; the cause is a tab in the indentation: indent with spaces");
    else if (point == NO_BREAK_SPACE)
        cdns_buf_add(out, "; the cause is a no-break space (U+00A0): type a normal space");
    else if (point)
        cdns_buf_printf(out, "; the cause is the invisible character U+%04" PRIX32 ": remove it",
                        point);
    else
        return false;
    return true;
}

bool cdns_yaml_add_cause(const cdns_yaml_text *yaml, size_t first, size_t last, cdns_buf *out)
{
    const char *at = yaml->text;
    for (size_t number = 1; number <= last && at < yaml->text + yaml->length; number++) {
        span line = next_line(yaml, &at);
        if (number < first || !add_cause_of_line(yaml, line, out))
            continue;
        if (yaml->secret)
            cdns_buf_printf(out, " (line %zu)", number);
        else
            add_quoted(line, number, out);
        return true;
    }
    return false;
}
