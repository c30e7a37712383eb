#include "plan/adjustments.h"

#include "cache/adjusted.h"

static clouddns_record *without_properties(cdns_run *run, const cdns_name_state *state,
                                           const clouddns_endpoint *endpoint,
                                           const clouddns_record *set)
{
    cdns_attributes attributes = *set->attributes;
    cdns_report(&run->report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_UNSUPPORTED_ANNOTATION, endpoint,
                "%s takes no provider-specific properties, so these have no effect: %s",
                cdns_provider_label(state->zone->provider), attributes.of[CDNS_PROPERTIES]);
    attributes.of[CDNS_PROPERTIES] = NULL;
    cdns_record_parts parts = cdns_record_parts_of(set);
    parts.attributes = &attributes;
    return cdns_record_make(&run->scratch, &parts);
}

const char *cdns_adjust_set(cdns_run *run, const cdns_name_state *state,
                            const clouddns_endpoint *endpoint, clouddns_record **set)
{
    const cdns_capabilities *can = cdns_zone_capabilities(state->zone);
    if (!can->properties && cdns_attribute_of((*set)->attributes, CDNS_PROPERTIES))
        *set = without_properties(run, state, endpoint, *set);
    if (*set && can->default_ttl && !endpoint->options->ttl_text)
        (*set)->ttl = 0;
    const cdns_adjusted *adjusted = *set && can->adjusts && state->zone->cache
                                        ? cdns_zone_adjusted(state->zone, *set, run->missing)
                                        : NULL;
    if (adjusted && adjusted->refusal)
        return adjusted->refusal;
    if (adjusted)
        *set = cdns_record_copy(&run->scratch, adjusted->set);
    return *set ? NULL : cdns_out_of_memory;
}

void cdns_keep_live_ttl(const cdns_name_state *state, clouddns_record *set)
{
    if (!cdns_zone_capabilities(state->zone)->default_ttl)
        return;
    const cdns_rrset_state *rrset = cdns_name_rrset(state, set->type, cdns_record_set_id(set));
    const clouddns_record *live = rrset ? rrset->live : NULL;
    uint32_t wanted = set->ttl;
    if (!live || (wanted && (live->ttl || !rrset->ours)))
        return;
    set->ttl = live->ttl;
    if (!cdns_record_same(set, live))
        set->ttl = wanted;
}
