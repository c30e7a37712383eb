/* Name templates and selectors. Each line is tried as both. */
#include <string.h>

#include "fuzz.h"
#include "source/document/document.h"
#include "source/kubernetes/selector.h"
#include "source/kubernetes/template/template.h"

static void try_line(const char *line, const cdns_value *object, cdns_arena *arena)
{
    const cdns_value *labels = cdns_value_find(object, "metadata.labels");
    const cdns_template *template = NULL;
    if (fuzz_ok(cdns_template_parse(line, arena, &template, &fuzz_error)) && template) {
        cdns_template_data data = {object, "Service", "v1", "shop", "service"};
        cdns_buf name = {0};
        if (fuzz_ok(cdns_template_execute(template, &data, &name, &fuzz_error)))
            fuzz_note(cdns_buf_text(&name));
        cdns_buf_free(&name);
    }
    const cdns_selector *selector = NULL;
    if (fuzz_ok(cdns_selector_parse(line, arena, &selector, &fuzz_error)))
        fuzz_note(cdns_selector_matches(selector, labels) ? "matches" : "does not match");
    selector = NULL;
    if (fuzz_ok(cdns_selector_parse_pair(line, arena, &selector, &fuzz_error)))
        fuzz_note(cdns_selector_matches(selector, labels) ? "matches" : "does not match");
}

void fuzz_one(char *text, size_t length)
{
    (void)length;
    cdns_arena arena = {0};
    static const char json[] = "{\"metadata\": {\"name\": \"web\", \"labels\": {\"team\": \"x\", "
                               "\"a/b\": \"\", \"c\": null}},"
                               " \"spec\": {\"ports\": [{\"port\": 80}, {\"name\": \"[1]\"}]}}";
    const cdns_value *object;
    if (fuzz_ok(cdns_document_parse("object.json", json, &arena, &object, &fuzz_error)))
        for (const char *line; (line = strsep(&text, "\n"));)
            try_line(line, object, &arena);
    cdns_arena_free(&arena);
}
