#include "net/xml.h"

#include <expat.h>
#include <limits.h>
#include <string.h>

#include "base/text.h"

typedef struct {
    XML_Parser parser;
    const char *root;
    cdns_xml_fn *on_element;
    void *self;
    clouddns_status status;
    clouddns_error **err;
    cdns_buf path;
    cdns_buf text;
    bool in_leaf;
    size_t depth;
    size_t parent_length[CDNS_XML_MAX_DEPTH];
} reader;

static void stop_on(reader *xml, clouddns_status status)
{
    xml->status = status;
    if (status)
        XML_StopParser(xml->parser, XML_FALSE);
}

static void on_start(void *self, const XML_Char *name, const XML_Char **attributes)
{
    (void)attributes;
    reader *xml = self;
    const char *colon = strchr(name, ':');
    name = colon ? colon + 1 : name;
    if (xml->status)
        return;
    if (xml->depth == CDNS_XML_MAX_DEPTH) {
        stop_on(xml, cdns_fail(xml->err, CLOUDDNS_ERR_PROTOCOL, "the response nests too deeply"));
        return;
    }
    if (!xml->depth && xml->root && !cdns_equal(name, xml->root)) {
        stop_on(xml,
                cdns_fail(xml->err, CLOUDDNS_ERR_PROTOCOL,
                          "the response is <%.40s>, not <%s>; check the endpoint and any proxy",
                          name, xml->root));
        return;
    }
    xml->parent_length[xml->depth] = xml->path.length;
    if (xml->depth > 1)
        cdns_buf_add_char(&xml->path, '/');
    if (xml->depth++)
        cdns_buf_add(&xml->path, name);
    cdns_buf_truncate(&xml->text, 0);
    xml->in_leaf = true;
}

static void on_text(void *self, const XML_Char *text, int length)
{
    reader *xml = self;
    if (xml->in_leaf)
        cdns_buf_add_bytes(&xml->text, text, (size_t)length);
}

static void on_end(void *self, const XML_Char *name)
{
    (void)name;
    reader *xml = self;
    if (xml->status)
        return;
    xml->depth--;
    if (xml->path.failed || xml->text.failed)
        stop_on(xml, cdns_no_memory(xml->err));
    else if (xml->depth && xml->on_element)
        stop_on(xml, xml->on_element(xml->self, xml->path.data,
                                     xml->in_leaf ? cdns_buf_text(&xml->text) : "", xml->err));
    cdns_buf_truncate(&xml->path, xml->parent_length[xml->depth]);
    xml->in_leaf = false;
}

static void on_doctype(void *self, const XML_Char *name, const XML_Char *system_id,
                       const XML_Char *public_id, int has_subset)
{
    (void)system_id, (void)public_id, (void)has_subset;
    reader *xml = self;
    stop_on(xml,
            cdns_fail(xml->err, CLOUDDNS_ERR_PROTOCOL,
                      "the response has the document type %.40s; check the endpoint and any proxy",
                      name));
}

clouddns_status cdns_xml_parse(const char *bytes, size_t length, const char *root,
                               cdns_xml_fn *on_element, void *self, clouddns_error **err)
{
    if (length > INT_MAX)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the response is too long");
    reader xml = {XML_ParserCreate(NULL), root, on_element, self, .err = err};
    if (!xml.parser)
        return cdns_no_memory(err);
    XML_SetUserData(xml.parser, &xml);
    XML_SetElementHandler(xml.parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml.parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml.parser, on_doctype);
    if (XML_Parse(xml.parser, bytes, (int)length, XML_TRUE) != XML_STATUS_OK && !xml.status) {
        enum XML_Error code = XML_GetErrorCode(xml.parser);
        xml.status =
            code == XML_ERROR_NO_MEMORY
                ? cdns_no_memory(err)
                : cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the response is truncated or not XML (%s)",
                            XML_ErrorString(code));
    }
    XML_ParserFree(xml.parser);
    cdns_buf_free(&xml.path);
    cdns_buf_wipe(&xml.text);
    return xml.status;
}

void cdns_xml_add(cdns_buf *out, const char *name, const char *text)
{
    if (!text)
        return;
    cdns_buf_printf(out, "<%s>", name);
    while (*text) {
        size_t plain = strcspn(text, "<>&\r");
        cdns_buf_add_bytes(out, text, plain);
        text += plain;
        if (*text)
            cdns_buf_printf(out, "&#%d;", *text++);
    }
    cdns_buf_printf(out, "</%s>", name);
}
