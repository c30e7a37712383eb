#include "provider/aws/response.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "net/xml.h"

/* What has been collected so far for the open element at each depth; the root is at 0. */
typedef struct {
    json_t *open[CDNS_XML_MAX_DEPTH + 1];
} tree_builder;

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

static clouddns_status add_element(void *self, const char *path, const char *text,
                                   clouddns_error **err)
{
    tree_builder *tree = self;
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
    tree_builder tree = {{json_object()}};
    clouddns_status status = tree.open[0]
                                 ? cdns_xml_parse(bytes, length, root, add_element, &tree, err)
                                 : cdns_no_memory(err);
    *out = status ? NULL : json_incref(tree.open[0]);
    for (size_t i = 0; i < CDNS_COUNT(tree.open); i++)
        json_decref(tree.open[i]);
    return status;
}

static clouddns_status read_error_element(void *self, const char *path, const char *text,
                                          clouddns_error **err)
{
    cdns_aws_error *aws_error = self;
    bool from_batch = cdns_ends_with(path, "Messages/Message");
    if (cdns_ends_with(path, "Error/Code"))
        snprintf(aws_error->code, sizeof aws_error->code, "%s", text);
    else if (from_batch && !aws_error->code[0])
        snprintf(aws_error->code, sizeof aws_error->code, "InvalidChangeBatch");
    if (from_batch || cdns_ends_with(path, "Error/Message"))
        cdns_buf_printf(&aws_error->message, "%s%s", aws_error->message.length ? "; " : "", text);
    return cdns_buf_check(&aws_error->message, err);
}

clouddns_status cdns_aws_parse_error(const char *bytes, size_t length, cdns_aws_error *out,
                                     clouddns_error **err)
{
    out->code[0] = '\0';
    cdns_buf_truncate(&out->message, 0);
    clouddns_status status = cdns_xml_parse(bytes, length, NULL, read_error_element, out, NULL);
    if (status)
        out->code[0] = '\0';
    return status == CLOUDDNS_ERR_NO_MEMORY ? cdns_no_memory(err) : CLOUDDNS_OK;
}
