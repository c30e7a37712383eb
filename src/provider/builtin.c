#include "provider/builtin.h"

#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "base/suggest.h"
#include "base/text.h"
#include "config.h"
#include "provider/host_credentials.h"
#include "provider/provider.h"

typedef struct {
    const char *name;
    const char *feature; /* the build option that brings it */
    const char *cloud;   /* providers of one cloud take the same settings */
    const char *schemes[3];
    const char *other_names[5]; /* what other tools call it, for "did you mean" */
} builtin;

static const builtin builtins[] = {
    {"memory", ""},
    {"zonefile", "zonefile", .other_names = {"files"}},
    {"rfc2136", "rfc2136", "rfc2136", .other_names = {"bind", "knot", "nsupdate", "ddns"}},
    {"webhook", "webhook", "webhook", .other_names = {"azure", "cloudflare", "external-dns"}},
    {"route53", "aws", "aws", .other_names = {"aws", "amazon", "r53"}},
    {"elb", "aws", "aws", {"elb"}, {"alb", "nlb", "elbv2"}},
    {"google", "google", "google", .other_names = {"gcp", "gcloud", "clouddns", "cloud-dns"}},
    {"gce", "google", "google", {"gce-group", "gce-rule"}, {"compute"}},
};

/* Those that this build has. */
static const struct {
    const char *name;
    cdns_open_fn *open;
} openers[] = {
    {"memory", cdns_memory_open},
#if CDNS_WITH_ZONEFILE
    {"zonefile", cdns_zonefile_open},
#endif
#if CDNS_WITH_RFC2136
    {"rfc2136", cdns_rfc2136_open},
#endif
#if CDNS_WITH_WEBHOOK
    {"webhook", cdns_webhook_open},
#endif
#if CDNS_WITH_GOOGLE
    {"google", cdns_google_open},
    {"gce", cdns_gce_open},
#endif
#if CDNS_WITH_AWS
    {"route53", cdns_route53_open},
    {"elb", cdns_elb_open},
#endif
    {NULL, NULL},
};

void cdns_origin_free(cdns_origin *origin)
{
    if (!origin)
        return;
    cdns_host_credentials_release(origin->opening.host);
    cdns_arena_free(&origin->arena);
    free(origin);
}

static clouddns_status open_builtin(const builtin *kind, const char *const *settings,
                                    cdns_host_credentials *host, clouddns_provider **out,
                                    clouddns_error **err)
{
    size_t at = 0;
    while (openers[at].name && !cdns_equal(openers[at].name, kind->name))
        at++;
    if (!openers[at].open)
        return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                         "this build lacks the provider %s, which needs the feature %s", kind->name,
                         kind->feature);
    cdns_origin *origin = calloc(1, sizeof *origin);
    if (!origin)
        return cdns_no_memory(err);
    origin->cloud = kind->cloud;
    origin->opening = (cdns_opening){cdns_arena_strings(&origin->arena, settings),
                                     cdns_host_credentials_retain(host), &origin->traffic};
    clouddns_status status =
        origin->arena.failed ? cdns_no_memory(err) : openers[at].open(&origin->opening, out, err);
    if (status)
        cdns_origin_free(origin);
    else
        (*out)->origin = origin;
    return status;
}

static clouddns_status find_builtin(const char *name, const builtin **out, clouddns_error **err)
{
    const char *names[CDNS_COUNT(builtins) + 1] = {NULL};
    const char *meant = NULL;
    for (size_t i = 0; i < CDNS_COUNT(builtins); i++) {
        *out = &builtins[i];
        names[i] = builtins[i].name;
        if (cdns_equal(name, names[i]))
            return CLOUDDNS_OK;
        for (const char *const *other = builtins[i].other_names; *other; other++)
            meant = cdns_equal_nocase(name, *other) ? names[i] : meant;
    }
    /* What follows a mistyped ":" may be a secret. */
    return cdns_fail(
        err, CLOUDDNS_ERR_INVALID,
        "unknown provider \"%.*s\"; did you mean \"%s\"? The form is NAME:key=value,...",
        (int)strcspn(name, "=, "), name, meant ? meant : cdns_strings_nearest(names, name));
}

static clouddns_status open_spec(const char *spec, const char *const *more,
                                 cdns_host_credentials *host, clouddns_provider **out,
                                 clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(spec, err);
    char *words = strdup(spec);
    if (!words)
        return cdns_no_memory(err);
    cdns_list settings = {0};
    char *rest = words;
    const char *name = strsep(&rest, ":");
    for (const char *setting; (setting = strsep(&rest, ","));)
        if (*setting)
            cdns_list_push(&settings, setting);
    for (; more && *more; more++)
        cdns_list_push(&settings, *more);
    const builtin *kind = NULL;
    clouddns_status status = settings.failed ? cdns_no_memory(err) : find_builtin(name, &kind, err);
    if (!status)
        status = open_builtin(kind, cdns_list_strings(&settings), host, out, err);
    cdns_list_free(&settings);
    free(words);
    return status;
}

clouddns_status clouddns_provider_open(const char *spec, const char *const *settings,
                                       clouddns_provider **out, clouddns_error **err)
{
    return open_spec(spec, settings, NULL, out, err);
}

clouddns_status clouddns_provider_open_with_credentials(const char *spec,
                                                        const clouddns_credentials_ops *credentials,
                                                        void *self, const char *const *settings,
                                                        clouddns_provider **out,
                                                        clouddns_error **err)
{
    cdns_host_credentials *host = NULL;
    if (out)
        *out = NULL;
    CDNS_REQUIRE(credentials, err);
    CDNS_TRY(cdns_host_credentials_new(credentials, self, &host, err));
    clouddns_status status = open_spec(spec, settings, host, out, err);
    cdns_host_credentials_release(host);
    return status;
}

clouddns_status cdns_provider_open_for_scheme(const char *scheme, clouddns_provider *const *beside,
                                              size_t count, clouddns_provider **out,
                                              clouddns_error **err)
{
    *out = NULL;
    for (const builtin *kind = builtins; kind < builtins + CDNS_COUNT(builtins); kind++) {
        if (!cdns_strings_have(kind->schemes, scheme))
            continue;
        for (size_t i = 0; i < count; i++) {
            const cdns_origin *origin = beside[i]->origin;
            if (origin && cdns_equal(origin->cloud, kind->cloud))
                return open_builtin(kind, origin->opening.settings, origin->opening.host, out, err);
        }
        return open_builtin(kind, NULL, NULL, out, err);
    }
    return cdns_fail(
        err, CLOUDDNS_ERR_INVALID,
        "no provider looks up %s://; the built-in schemes are elb, gce-group and gce-rule", scheme);
}

clouddns_status cdns_provider_refuse_scheme(const char *scheme, clouddns_error **err)
{
    return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                     "none of the providers looks up %s://, and `no_auto_lookup` is set", scheme);
}
