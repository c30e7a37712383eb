#include "output/terraform/hcl.h"

#include "base/control_chars.h"
#include "base/text.h"

static int indent_of(const cdns_hcl *hcl)
{
    return 2 * (int)hcl->depth;
}

static const char *next_of(const char *packed)
{
    return packed + strlen(packed) + 1;
}

static void flush(cdns_hcl *hcl)
{
    const char *first = cdns_buf_text(&hcl->pending);
    const char *end = first + (hcl->pending.failed ? 0 : hcl->pending.length);
    size_t width = 0;
    for (const char *key = first; key < end; key = next_of(next_of(key)))
        width = strlen(key) > width ? strlen(key) : width;
    if (width && !hcl->opened)
        cdns_buf_add_char(&hcl->text, '\n');
    for (const char *key = first; key < end; key = next_of(next_of(key)))
        cdns_buf_printf(&hcl->text, "%*s%-*s = %s\n", indent_of(hcl), "", (int)width, key,
                        next_of(key));
    hcl->opened &= width == 0;
    hcl->text.failed |= hcl->pending.failed;
    cdns_buf_truncate(&hcl->pending, 0);
}

void cdns_hcl_open(cdns_hcl *hcl, const char *format, ...)
{
    flush(hcl);
    cdns_buf_printf(&hcl->text, "%s%*s", hcl->opened ? "" : "\n", indent_of(hcl), "");
    va_list args;
    va_start(args, format);
    cdns_buf_vprintf(&hcl->text, format, args);
    va_end(args);
    cdns_buf_add(&hcl->text, " {\n");
    hcl->depth++;
    hcl->opened = true;
}

void cdns_hcl_close(cdns_hcl *hcl)
{
    flush(hcl);
    hcl->depth--;
    hcl->opened = false;
    cdns_buf_printf(&hcl->text, "%*s}\n", indent_of(hcl), "");
}

void cdns_hcl_code(cdns_hcl *hcl, const char *key, const char *format, ...)
{
    cdns_packed_add(&hcl->pending, key);
    va_list args;
    va_start(args, format);
    cdns_buf_vprintf(&hcl->pending, format, args);
    va_end(args);
    cdns_buf_add_char(&hcl->pending, '\0');
}

void cdns_hcl_text(cdns_hcl *hcl, const char *key, const char *text)
{
    if (!text)
        return;
    cdns_packed_add(&hcl->pending, key);
    cdns_hcl_quote(&hcl->pending, text);
    cdns_buf_add_char(&hcl->pending, '\0');
}

static bool is_template_char(char c)
{
    return c == '$' || c == '%';
}

void cdns_hcl_quote(cdns_buf *out, const char *text)
{
    cdns_buf_add_char(out, '"');
    for (const char *c = text; *c;) {
        size_t length = cdns_utf8_length(c);
        if (length == 0)
            cdns_buf_add(out, "\\ufffd");
        else if (*c == '"' || *c == '\\')
            cdns_buf_printf(out, "\\%c", *c);
        else if (cdns_control_char(c, length))
            cdns_buf_printf(out, "\\u%04x", (unsigned)cdns_control_char(c, length));
        /* Doubling is the usual escape, but a run of these signs would be read another way. */
        else if (is_template_char(*c) && is_template_char(c[1]))
            cdns_buf_printf(out, "\\u%04x", (unsigned)*c);
        else if (is_template_char(*c) && c[1] == '{')
            cdns_buf_printf(out, "%c%c", *c, *c);
        else
            cdns_buf_add_bytes(out, c, length);
        c += length ? length : 1;
    }
    cdns_buf_add_char(out, '"');
}

clouddns_status cdns_hcl_finish(cdns_hcl *hcl, char **out, clouddns_error **err)
{
    cdns_buf_free(&hcl->pending);
    return cdns_buf_finish(&hcl->text, out, err);
}
