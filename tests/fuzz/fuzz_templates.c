/* Name templates and selectors. Each line is tried as both. */
#include <string.h>

#include "fuzz.h"
#include "source/document/document.h"
#include "source/kubernetes/selector.h"
#include "source/kubernetes/template.h"

static void try_line(const char *line, const cdns_value *labels, cdns_arena *arena)
{
    const cdns_template *template = NULL;
    if (fuzz_ok(cdns_template_parse(line, arena, &template, &fuzz_error)) && template) {
        cdns_template_data data = {"web", "shop", "Service", labels, NULL};
        cdns_buf name = {0};
        fuzz_note(cdns_template_expand(template, &data, &name));
        if (fuzz_ok(cdns_buf_check(&name, &fuzz_error)))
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
    const cdns_value *labels;
    if (fuzz_ok(cdns_document_parse("labels.json", "{\"team\": \"x\", \"a/b\": \"\", \"c\": null}",
                                    &arena, &labels, &fuzz_error)))
        for (const char *line; (line = strsep(&text, "\n"));)
            try_line(line, labels, &arena);
    cdns_arena_free(&arena);
}
