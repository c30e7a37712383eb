#include "source/kubernetes/hostname_resolver.h"

#include "base/file.h"
#include "base/settings.h"
#include "config.h"
#include "net/dns.h"

#if CDNS_WITH_RESOLVER

enum {
    DNS_PORT = 53,
    MAX_RESOLV_CONF_BYTES = 1 << 16,
    MAX_FAILURES = 3, /* a silent resolver is not waited for once for each Service */
};

clouddns_status cdns_hostname_resolver_find_servers(const char *const *settings, cdns_arena *arena,
                                                    cdns_list *servers, clouddns_error **err)
{
    const char *address = cdns_settings_get(settings, "hostname_resolver");
    cdns_dns_server server;
    if (address && !cdns_dns_server_parse(address, DNS_PORT, &server))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "`hostname_resolver` is \"%s\"; give an address with an optional port",
                         address);
    if (address)
        return cdns_list_add(servers, cdns_arena_copy(arena, &server, sizeof server), err);
    cdns_buf text = {0};
    clouddns_status status = cdns_file_read("/etc/resolv.conf", MAX_RESOLV_CONF_BYTES, &text, NULL);
    cdns_dns_parse_resolv_conf(cdns_buf_text(&text), arena, servers);
    cdns_buf_free(&text);
    if (status == CLOUDDNS_ERR_NO_MEMORY || servers->failed)
        return cdns_no_memory(err);
    if (!servers->count)
        return cdns_fail(err, CLOUDDNS_ERR_IO,
                         "/etc/resolv.conf names no server; set `hostname_resolver`");
    return CLOUDDNS_OK;
}

static clouddns_status add_addresses(cdns_hostname_resolver *resolver,
                                     const clouddns_context *context, cdns_dns_type type,
                                     cdns_resolved_host *result, clouddns_error **err)
{
    if (resolver->failures >= MAX_FAILURES)
        return cdns_fail(err, CLOUDDNS_ERR_RETRY, "the resolver keeps failing");
    cdns_dns_response response;
    CDNS_TRY(cdns_dns_resolve(context, resolver->servers, result->host, type, &resolver->arena,
                              &response, err));
    for (size_t i = 0; i < response.count; i++)
        if (response.records[i].in_answer && response.records[i].type == type)
            CDNS_TRY(cdns_list_add(&result->addresses, response.records[i].data, err));
    return CLOUDDNS_OK;
}

clouddns_status cdns_hostname_resolve(cdns_hostname_resolver *resolver,
                                      const clouddns_context *context, const char *host,
                                      const cdns_resolved_host **out, clouddns_error **err)
{
    if ((*out = cdns_table_get(&resolver->results, host)))
        return CLOUDDNS_OK;
    cdns_resolved_host *result =
        cdns_table_obtain(&resolver->results, &resolver->arena, host, sizeof *result);
    if (!result)
        return cdns_no_memory(err);
    *out = result;
    clouddns_error *cause = NULL;
    clouddns_status status = add_addresses(resolver, context, CDNS_DNS_A, result, &cause);
    if (status == CLOUDDNS_OK)
        status = add_addresses(resolver, context, CDNS_DNS_AAAA, result, &cause);
    resolver->failures = status == CLOUDDNS_OK ? 0 : resolver->failures + 1;
    if (status == CLOUDDNS_OK || cdns_status_is_fatal(status))
        return cdns_error_pass(err, status, cause);
    result->error = cdns_arena_strdup(&resolver->arena, clouddns_error_message(cause));
    clouddns_error_free(cause);
    return result->error ? CLOUDDNS_OK : cdns_no_memory(err);
}

#else

static clouddns_status unsupported(clouddns_error **err)
{
    return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                     "this build cannot resolve host names: it lacks the feature resolver");
}

clouddns_status cdns_hostname_resolver_find_servers(const char *const *settings, cdns_arena *arena,
                                                    cdns_list *servers, clouddns_error **err)
{
    (void)settings;
    (void)arena;
    (void)servers;
    return unsupported(err);
}

clouddns_status cdns_hostname_resolve(cdns_hostname_resolver *resolver,
                                      const clouddns_context *context, const char *host,
                                      const cdns_resolved_host **out, clouddns_error **err)
{
    (void)resolver;
    (void)context;
    (void)host;
    *out = NULL;
    return unsupported(err);
}

#endif

void cdns_hostname_resolver_free(cdns_hostname_resolver *resolver)
{
    cdns_resolved_host *result;
    for (size_t at = 0; (result = cdns_table_next(&resolver->results, &at));)
        cdns_list_free(&result->addresses);
    cdns_table_free(&resolver->results);
    cdns_arena_free(&resolver->arena);
}
