#include "wait/waiter.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/settings.h"
#include "base/text.h"
#include "config.h"
#include "model/name.h"
#include "model/rdata.h"
#include "provider/provider.h"
#include "wait/dns_check.h"
#include "wait/value_check.h"

#if !CDNS_WITH_RESOLVER
static clouddns_status unsupported(clouddns_error **err)
{
    return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                     "this build cannot ask DNS: it lacks the feature resolver");
}
#define cdns_waiter_configure(waiter, settings, err) ((void)(settings), unsupported(err))
#define cdns_waiter_check_dns(waiter, context, wanted, seen, err) ((void)(seen), unsupported(err))
#define cdns_waiter_check_values(waiter, context, seen, err) ((void)(seen), unsupported(err))
#endif

static clouddns_status parse_name(clouddns_waiter *waiter, const char *text, const char **out,
                                  clouddns_error **err)
{
    char name[CDNS_NAME_SIZE];
    const char *error = cdns_name_from_user(text, name);
    if (error && error != cdns_out_of_memory)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "\"%s\": %s", text, error);
    *out = error ? NULL : cdns_arena_strdup(&waiter->arena, name);
    return *out ? CLOUDDNS_OK : cdns_no_memory(err);
}

static clouddns_status add_target(clouddns_waiter *waiter, const char *text, clouddns_error **err)
{
    cdns_buf address = {0};
    const char *target = NULL;
    clouddns_status status = CLOUDDNS_OK;
    if (strstr(text, "://"))
        target = cdns_arena_strdup(&waiter->arena, text);
    else if (!cdns_rdata_from_user(strchr(text, ':') ? CDNS_AAAA : CDNS_A, text, &address))
        target = address.failed ? NULL : cdns_arena_strdup(&waiter->arena, address.data);
    else if (!text[strspn(text, "0123456789.")])
        status =
            cdns_fail(err, CLOUDDNS_ERR_INVALID, "\"%s\" is not an address or a host name", text);
    else
        status = parse_name(waiter, text, &target, err);
    cdns_buf_free(&address);
    return status ? status : cdns_list_add(&waiter->targets, target, err);
}

static clouddns_status add_value(clouddns_waiter *waiter, const char *text, clouddns_error **err)
{
    cdns_buf value = {0};
    const char *error = cdns_rdata_from_user(waiter->type, text, &value);
    const char *kept =
        value.failed ? NULL : cdns_arena_strdup(&waiter->arena, cdns_buf_text(&value));
    cdns_buf_free(&value);
    if (error && kept)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the %s value \"%.300s\" is wrong: %s",
                         cdns_type_name(waiter->type), text, error);
    return cdns_list_add(&waiter->targets, kept, err);
}

static clouddns_status parse_type(clouddns_waiter *waiter, const char *const *settings,
                                  clouddns_error **err)
{
    const char *text = cdns_settings_get(settings, "type");
    unsigned types = 0;
    CDNS_TRY(cdns_types_parse(settings, "type", &types, err));
    waiter->type = cdns_type_parse(text);
    if (text && (waiter->type == CDNS_OTHER || types != 1U << waiter->type))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "`type` takes one record type");
    return CLOUDDNS_OK;
}

clouddns_status clouddns_waiter_new(const char *name, const char *const *targets,
                                    const char *const *settings, clouddns_waiter **out,
                                    clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(name, err);
    if (!cdns_strings_count(targets))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "there is no target to wait for");
    clouddns_waiter *waiter = calloc(1, sizeof *waiter);
    if (!waiter)
        return cdns_no_memory(err);
    clouddns_status status = parse_name(waiter, name, &waiter->name, err);
    if (!status)
        status = parse_type(waiter, settings, err);
    if (!status)
        status = cdns_settings_bool(settings, "no_auto_lookup", &waiter->no_auto_lookup, err);
    for (; !status && *targets; targets++)
        status = (waiter->type == CDNS_OTHER ? add_target : add_value)(waiter, *targets, err);
    if (!status)
        status = cdns_waiter_configure(waiter, settings, err);
    if (status)
        clouddns_waiter_free(waiter);
    else
        *out = waiter;
    return status;
}

clouddns_status clouddns_waiter_add_provider(clouddns_waiter *waiter, clouddns_provider *provider,
                                             clouddns_error **err)
{
    CDNS_REQUIRE(waiter, err);
    CDNS_REQUIRE(provider, err);
    CDNS_TRY(cdns_list_add(&waiter->providers, provider, err));
    cdns_provider_retain(provider);
    return CLOUDDNS_OK;
}

static clouddns_status provider_for(clouddns_waiter *waiter, const char *scheme,
                                    clouddns_provider **out, clouddns_error **err)
{
    CDNS_EACH (clouddns_provider, provider, &waiter->providers) {
        *out = provider;
        if (cdns_provider_has_scheme(provider, scheme))
            return CLOUDDNS_OK;
    }
    if (waiter->no_auto_lookup)
        return cdns_provider_refuse_scheme(scheme, err);
    CDNS_TRY(cdns_provider_open_for_scheme(scheme,
                                           (clouddns_provider *const *)waiter->providers.items,
                                           waiter->providers.count, out, err));
    clouddns_status status = clouddns_waiter_add_provider(waiter, *out, err);
    clouddns_provider_free(*out);
    return status;
}

/* A load balancer that is not there yet, or cannot be looked up now, is waited for too. */
static clouddns_status look_up(clouddns_waiter *waiter, clouddns_context *context,
                               const char *reference, cdns_arena *arena, cdns_list *wanted,
                               clouddns_error **err)
{
    const char *scheme = cdns_arena_strndup(arena, reference, strcspn(reference, ":"));
    if (!scheme)
        return cdns_no_memory(err);
    clouddns_provider *provider = NULL;
    CDNS_TRY(provider_for(waiter, scheme, &provider, err));
    clouddns_lookup *lookup = NULL;
    clouddns_error *cause = NULL;
    clouddns_status status =
        clouddns_provider_resolve(provider, context, reference, &lookup, &cause);
    cdns_list choices = {0};
    if (clouddns_lookup_host(lookup))
        cdns_list_push(&choices, clouddns_lookup_host(lookup));
    /* An instance group has addresses for public and for private zones, so any one will do. */
    for (size_t i = 0; i < clouddns_lookup_address_count(lookup); i++)
        cdns_list_push(&choices, clouddns_lookup_address(lookup, i));
    if (!status &&
        (choices.failed ||
         !cdns_list_push(wanted, cdns_arena_strings(arena, cdns_list_strings(&choices))) ||
         arena->failed))
        status = cdns_no_memory(&cause);
    if (!status && !choices.count)
        status = cdns_fail(&cause, CLOUDDNS_ERR_RETRY, "%s has no address yet", reference);
    cdns_list_free(&choices);
    clouddns_lookup_free(lookup);
    return cdns_error_pass(err, status == CLOUDDNS_ERR_NOT_FOUND ? CLOUDDNS_ERR_RETRY : status,
                           cause);
}

static clouddns_status run_round(clouddns_waiter *waiter, clouddns_context *context, cdns_buf *seen,
                                 clouddns_error **err)
{
    if (waiter->type != CDNS_OTHER)
        return cdns_waiter_check_values(waiter, context, seen, err);
    cdns_arena arena = {0};
    cdns_list wanted = {0};
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (const char, target, &waiter->targets)
        if (!status)
            status = strstr(target, "://")
                         ? look_up(waiter, context, target, &arena, &wanted, err)
                         : cdns_list_add(&wanted,
                                         cdns_arena_copy(&arena, (const char *[]){target, NULL},
                                                         2 * sizeof target),
                                         err);
    if (!status)
        status = cdns_waiter_check_dns(waiter, context, &wanted, seen, err);
    cdns_list_free(&wanted);
    cdns_arena_free(&arena);
    return status;
}

clouddns_status clouddns_waiter_run(clouddns_waiter *waiter, clouddns_context *context,
                                    clouddns_error **err)
{
    CDNS_REQUIRE(waiter, err);
    cdns_buf_free(&waiter->seen);
    cdns_buf_add(&waiter->seen, "no answer yet");
    clouddns_error *cause = NULL;
    clouddns_status status = CLOUDDNS_ERR_RETRY;
    while (status == CLOUDDNS_ERR_RETRY) {
        cdns_buf seen = {0};
        status = run_round(waiter, context, &seen, &cause);
        if (status == CLOUDDNS_ERR_RETRY) {
            cdns_buf_truncate(&seen, 0);
            cdns_buf_add(&seen, clouddns_error_message(cause));
            cdns_error_clear(&cause);
            if (!cdns_equal(seen.data, waiter->seen.data))
                cdns_log(context, CLOUDDNS_LEVEL_INFO, "waiting: %s", cdns_buf_text(&seen));
        }
        if (!status || status == CLOUDDNS_ERR_RETRY) {
            cdns_buf_truncate(&waiter->seen, 0);
            cdns_buf_add(&waiter->seen, cdns_buf_text(&seen));
            waiter->seen.failed |= seen.failed;
        }
        cdns_buf_free(&seen);
        if (status == CLOUDDNS_ERR_RETRY &&
            !(status = cdns_sleep(context, waiter->interval_ms, &cause)))
            status = CLOUDDNS_ERR_RETRY;
    }
    waiter->resolved = !status;
    if (status != CLOUDDNS_ERR_TIMEOUT && status != CLOUDDNS_ERR_CANCELLED)
        return cdns_error_pass(err, status, cause);
    clouddns_error_free(cause);
    return cdns_fail(err, status, "%s waiting for %s; last seen: %s",
                     status == CLOUDDNS_ERR_TIMEOUT ? "timed out" : "cancelled while", waiter->name,
                     cdns_buf_text(&waiter->seen));
}

clouddns_status clouddns_waiter_render(const clouddns_waiter *waiter, clouddns_format format,
                                       char **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(waiter, err);
    cdns_buf text = {.failed = waiter->seen.failed};
    if (format == CLOUDDNS_FORMAT_JSON) {
        cdns_buf_printf(&text, "{\"version\": 1, \"resolved\": %s",
                        waiter->resolved ? "true" : "false");
        cdns_json_add_field(&text, "name", waiter->name);
        if (waiter->type != CDNS_OTHER)
            cdns_json_add_field(&text, "type", cdns_type_name(waiter->type));
        cdns_json_add_strings(&text, "targets", cdns_list_strings(&waiter->targets));
        cdns_json_add_field(&text, "seen", cdns_buf_text(&waiter->seen));
        cdns_buf_add(&text, "}\n");
    } else {
        cdns_buf_printf(&text, "%s %s: %s\n", waiter->name,
                        waiter->resolved ? "resolves" : "does not resolve to its target",
                        cdns_buf_text(&waiter->seen));
    }
    return cdns_buf_finish(&text, out, err);
}

void clouddns_waiter_free(clouddns_waiter *waiter)
{
    if (!waiter)
        return;
    CDNS_EACH (clouddns_provider, provider, &waiter->providers)
        clouddns_provider_free(provider);
    cdns_list_free(&waiter->providers);
    cdns_list_free(&waiter->targets);
    cdns_list_free(&waiter->resolver);
    cdns_list_free(&waiter->bootstrap);
    cdns_buf_free(&waiter->seen);
    cdns_arena_free(&waiter->arena);
    free(waiter);
}
