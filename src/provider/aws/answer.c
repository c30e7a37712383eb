#include "provider/aws/answer.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "net/xml.h"

/* What has been collected so far for the open element at each depth; the root is at 0. */
typedef struct {
    json_t *open[CDNS_XML_DEEPEST + 1];
} builder;

static bool is_list_item(const char *path, const char *name)
{
    size_t length = strlen(name);
    size_t before = (size_t)(name - path);
    if (!before)
        return false;
    return cdns_equal(name, "member") || cdns_equal(name, "item") ||
           (before >= length + 2 && name[-2] == 's' && !strncmp(name - length - 2, name, length) &&
            (before == length + 2 || path[before - length - 3] == '/'));
}

static clouddns_status attach(void *self, const char *path, const char *text, clouddns_error **err)
{
    builder *tree = self;
    size_t depth = 1;
    const char *name = path;
    for (const char *slash; (slash = strchr(name, '/')); name = slash + 1)
        depth++;
    json_t *value = tree->open[depth] ? tree->open[depth] : json_string_nocheck(text);
    tree->open[depth] = NULL;
    json_t **parent = &tree->open[depth - 1];
    if (!*parent)
        *parent = is_list_item(path, name) ? json_array() : json_object();
    int failed = json_is_array(*parent) ? json_array_append_new(*parent, value)
                                        : json_object_set_new_nocheck(*parent, name, value);
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status cdns_aws_parse_tree(const char *bytes, size_t length, const char *root,
                                    json_t **out, clouddns_error **err)
{
    builder tree = {{json_object()}};
    clouddns_status status = tree.open[0] ? cdns_xml_parse(bytes, length, root, attach, &tree, err)
                                          : cdns_no_memory(err);
    *out = status ? NULL : json_incref(tree.open[0]);
    for (size_t i = 0; i < CDNS_COUNT(tree.open); i++)
        json_decref(tree.open[i]);
    return status;
}

static clouddns_status note_refusal(void *self, const char *path, const char *text,
                                    clouddns_error **err)
{
    cdns_aws_refusal *refusal = self;
    bool from_batch = cdns_ends_with(path, "Messages/Message");
    if (cdns_ends_with(path, "Error/Code"))
        snprintf(refusal->code, sizeof refusal->code, "%s", text);
    else if (from_batch && !refusal->code[0])
        snprintf(refusal->code, sizeof refusal->code, "InvalidChangeBatch");
    if (from_batch || cdns_ends_with(path, "Error/Message"))
        cdns_buf_printf(&refusal->message, "%s%s", refusal->message.length ? "; " : "", text);
    return cdns_buf_check(&refusal->message, err);
}

clouddns_status cdns_aws_parse_refusal(const char *bytes, size_t length, cdns_aws_refusal *out,
                                       clouddns_error **err)
{
    out->code[0] = '\0';
    cdns_buf_truncate(&out->message, 0);
    clouddns_status status = cdns_xml_parse(bytes, length, NULL, note_refusal, out, NULL);
    if (status)
        out->code[0] = '\0';
    return status == CLOUDDNS_ERR_NO_MEMORY ? cdns_no_memory(err) : CLOUDDNS_OK;
}
