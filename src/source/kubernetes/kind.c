#include "source/kubernetes/kind.h"

#include <string.h>

#include "base/suggest.h"
#include "base/text.h"

#define ROW(id, file) [CDNS_KIND_##id] = &cdns_##file##_kind,
const cdns_kind *const cdns_kinds[CDNS_KINDS] = {CDNS_EACH_KIND(ROW)};

/* Knative has a Service too, and Istio a Gateway. */
static bool in_group(const cdns_kind *kind, const char *api_version)
{
    if (!api_version)
        return true;
    if (kind->old_group && cdns_after(cdns_after(api_version, kind->old_group), "/"))
        return true;
    const char *slash = strchr(api_version, '/');
    if (!slash)
        return true;
    size_t same = 0;
    while (kind->group[same] && kind->group[same] == cdns_lower(api_version[same]))
        same++;
    return !kind->group[same] && api_version + same == slash;
}

const cdns_kind *cdns_kind_find(const cdns_kind *const *kinds, const char *name,
                                const char *api_version, size_t typos)
{
    for (cdns_kind_id id = 0; id < CDNS_KINDS; id++) {
        const cdns_kind *kind = kinds[id];
        bool named = cdns_equal_nocase(name, kind->name) ||
                     (typos && cdns_edit_distance(name, kind->name) <= typos);
        if (named && in_group(kind, api_version))
            return kind;
    }
    return NULL;
}

bool cdns_always_supplies(const struct cdns_source_options *options, const char *key)
{
    (void)options;
    (void)key;
    return true;
}

bool cdns_kind_group_is_near(const cdns_kind *kind, const char *api_version)
{
    char group[64] = "";
    size_t length = strcspn(api_version, "/");
    if (!*kind->group || length >= sizeof group)
        return false;
    memcpy(group, api_version, length);
    return cdns_edit_distance(group, kind->group) <= 2;
}
