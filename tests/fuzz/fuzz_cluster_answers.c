/* What a Kubernetes API server lists and streams; see script.h. */
#include "fuzz.h"
#include "script.h"

enum {
    READS = 2,
    PATIENCE_MS = 600
};

static bool read_then_wait(clouddns_source *source, clouddns_context *context, bool wait)
{
    clouddns_endpoints *wanted = NULL;
    clouddns_context_set_timeout(context, 0);
    bool read = fuzz_ok(clouddns_source_read(source, context, &wanted, &fuzz_error));
    fuzz_note_endpoints(wanted);
    clouddns_endpoints_free(wanted);
    clouddns_context_set_timeout(context, PATIENCE_MS);
    return read && wait && fuzz_ok(clouddns_source_wait(source, context, &fuzz_error));
}

void fuzz_one(char *text, size_t length)
{
    (void)length;
    script_load(text);
    clouddns_source *source = NULL;
    clouddns_context *context = NULL;
    if (fuzz_ok(clouddns_context_new(NULL, NULL, &context, &fuzz_error)) &&
        fuzz_ok(
            clouddns_source_new(STRINGS("source=service", "source=crd"), &source, &fuzz_error)) &&
        fuzz_ok(
            clouddns_source_add_cluster(source, STRINGS("server=http://127.0.0.1:1"), &fuzz_error)))
        for (int i = 1; read_then_wait(source, context, i < READS);)
            i++;
    clouddns_source_free(source);
    clouddns_context_free(context);
}
