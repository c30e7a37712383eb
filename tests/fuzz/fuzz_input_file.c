/* Endpoint files and Kubernetes objects: whatever is read must sync, and converge. An input is the
 * file's name and the source's settings, an empty line, and the file. */
#include <string.h>

#include "base/file.h"
#include "fuzz.h"

enum {
    MOST_SETTINGS = 10
};

static void sync_into_memory(const clouddns_endpoints *wanted, bool external_dns)
{
    clouddns_provider *provider = NULL;
    if (fuzz_ok(clouddns_provider_open(
            "memory:zone=example.com,zone=sub.example.com,private_zone=example.com",
            STRINGS("alias=true", "routing=weighted", "routing=failover", "routing=geolocation"),
            &provider, &fuzz_error)))
        fuzz_converge(provider,
                      external_dns ? STRINGS("external_dns=true", "registry=external-dns") : NULL,
                      wanted);
    clouddns_provider_free(provider);
}

static void try_nodes(clouddns_source *source)
{
    char *nodes = NULL;
    clouddns_groups *groups = NULL;
    if (fuzz_ok(clouddns_source_read_nodes(source, NULL, &nodes, &fuzz_error)) &&
        fuzz_ok(clouddns_groups_new("group", NULL, &groups, &fuzz_error))) {
        fuzz_note(nodes);
        fuzz_ok(clouddns_groups_set_nodes(groups, nodes, &fuzz_error));
    }
    clouddns_groups_free(groups);
    clouddns_string_free(nodes);
}

void fuzz_one(char *text, size_t length)
{
    const char *end = text + length;
    const char *head[MOST_SETTINGS];
    fuzz_take_settings(&text, head, MOST_SETTINGS);
    if (!text || !head[0])
        return;
    cdns_buf file = {0};
    clouddns_source *source = NULL;
    clouddns_endpoints *wanted = NULL;
    cdns_buf_add_bytes(&file, text, (size_t)(end - text));
    if (fuzz_ok(cdns_buf_check(&file, &fuzz_error)) &&
        fuzz_ok(cdns_text_decode(&file, head[0], &fuzz_error)) &&
        fuzz_ok(clouddns_source_new(head + 1, &source, &fuzz_error)) &&
        fuzz_ok(clouddns_source_add_text(source, head[0], cdns_buf_text(&file), &fuzz_error)) &&
        fuzz_ok(clouddns_source_read(source, NULL, &wanted, &fuzz_error))) {
        fuzz_note_endpoints(wanted);
        sync_into_memory(wanted, head[1] && strcmp(head[1], "external_dns=true") == 0);
        if (strstr(cdns_buf_text(&file), "providerID"))
            try_nodes(source);
    }
    clouddns_endpoints_free(wanted);
    clouddns_source_free(source);
    cdns_buf_free(&file);
}
