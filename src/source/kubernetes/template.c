#include "source/kubernetes/template.h"

#include <string.h>

#include "base/text.h"

typedef enum {
    PART_NAME,
    PART_NAMESPACE,
    PART_KIND,
    PART_LABEL,
    PART_ANNOTATION,
    PART_TEXT,
} part_kind;

struct cdns_template {
    part_kind kind;
    const char *text; /* or the key */
    const cdns_template *next;
};

static const char *skip_spaces(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

/* Reads one of the fields from `first` to `last`, and returns what follows; NULL for any other. */
static const char *read_field(const char *at, part_kind first, part_kind last, cdns_template *part)
{
    static const char *const fields[] = {".Name", ".Namespace", ".Kind", ".Labels", ".Annotations"};
    for (part_kind kind = first; kind <= last; kind++) {
        const char *rest = cdns_after(at, fields[kind]);
        if (rest && !cdns_is_alnum(*rest)) {
            part->kind = kind;
            return rest;
        }
    }
    return NULL;
}

static const char *read_index(const char *at, cdns_arena *arena, cdns_template *part)
{
    at = read_field(skip_spaces(at), PART_LABEL, PART_ANNOTATION, part);
    at = at ? skip_spaces(at) : "";
    const char *end = *at == '"' || *at == '`' ? strchr(at + 1, *at) : NULL;
    if (!end || memchr(at, '\\', (size_t)(end - at)))
        return NULL;
    part->text = cdns_arena_strndup(arena, at + 1, (size_t)(end - at - 1));
    return end + 1;
}

/* Reads from after "{{" to after "}}"; NULL if what is between is not understood. */
static const char *read_action(const char *at, cdns_arena *arena, cdns_template *part)
{
    at = skip_spaces(cdns_after(at, "- ") ? at + 1 : at);
    const char *index = cdns_after(at, "index ");
    at = index ? read_index(index, arena, part) : read_field(at, PART_NAME, PART_KIND, part);
    if (!at)
        return NULL;
    const char *trimming = cdns_after(skip_spaces(at), "-}}");
    return trimming ? skip_spaces(trimming) : cdns_after(skip_spaces(at), "}}");
}

static const char *read_text(const char *at, cdns_arena *arena, cdns_template *part)
{
    const char *action = strstr(at, "{{");
    const char *end = action ? action : at + strlen(at);
    size_t length = (size_t)(end - at);
    while (cdns_after(action, "{{- ") && length && cdns_is_space(at[length - 1]))
        length--;
    part->kind = PART_TEXT;
    part->text = cdns_arena_strndup(arena, at, length);
    return end;
}

clouddns_status cdns_template_parse(const char *text, cdns_arena *arena, const cdns_template **out,
                                    clouddns_error **err)
{
    *out = NULL;
    while (*text) {
        cdns_template *part = cdns_arena_alloc(arena, sizeof *part);
        if (!part)
            return cdns_no_memory(err);
        const char *action = cdns_after(text, "{{");
        const char *rest = action ? read_action(action, arena, part) : read_text(text, arena, part);
        if (!rest) {
            const char *end = strstr(text, "}}");
            return cdns_fail(
                err, CLOUDDNS_ERR_INVALID,
                "the template cannot do %.*s; it knows {{.Name}}, {{.Namespace}}, "
                "{{.Kind}}, {{index .Labels \"KEY\"}} and {{index .Annotations \"KEY\"}}",
                (int)(end ? (size_t)(end + 2 - text) : strlen(text)), text);
        }
        *out = part;
        out = &part->next;
        text = rest;
    }
    return arena->failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

const char *cdns_template_expand(const cdns_template *template, const cdns_template_data *data,
                                 cdns_buf *out)
{
    const char *missing = NULL;
    for (const cdns_template *part = template; part; part = part->next) {
        const char *fields[] = {data->name, data->namespace, data->kind};
        const char *text = part->kind <= PART_KIND ? fields[part->kind] : part->text;
        if (part->kind == PART_LABEL || part->kind == PART_ANNOTATION)
            text = cdns_value_text(
                cdns_value_get(part->kind == PART_LABEL ? data->labels : data->annotations, text));
        if (text)
            cdns_buf_add(out, text);
        else if (!missing)
            missing = part->text;
    }
    return missing;
}
