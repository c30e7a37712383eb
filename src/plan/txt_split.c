#include "plan/txt_split.h"

#include "model/txt.h"
#include "plan/placement.h"

/* Adds those of `values` that have this text. Returns whether there was one. */
static bool add_matching(cdns_packed values, const char *text, cdns_buf *out)
{
    bool found = false;
    CDNS_EACH_PACKED (value, values) {
        if (cdns_txt_has_text(value, text) && !cdns_txt_normalize(value, out)) {
            cdns_buf_add_char(out, '\0');
            found = true;
        }
    }
    return found;
}

static bool may_merge(const cdns_name_state *state, const clouddns_endpoint *endpoint,
                      const clouddns_endpoint *other)
{
    const cdns_endpoint_options *options = other->options;
    return options->strings.count && !options->error && cdns_zone_suits(other, state->zone) &&
           cdns_sources_share_group(endpoint->options->source, options->source) &&
           cdns_attributes_equal(endpoint->options->attributes, options->attributes, CDNS_SET_ID,
                                 CDNS_SET_ID);
}

clouddns_record *cdns_with_txt_split(const cdns_name_state *state,
                                     const clouddns_endpoint *endpoint,
                                     const clouddns_endpoint *all, clouddns_record *set)
{
    if (set->type != CDNS_TXT)
        return set;
    const cdns_rrset_state *current = cdns_name_rrset(state, CDNS_TXT, cdns_record_set_id(set));
    const clouddns_record *live =
        current && cdns_record_has_own_split(current->live) ? current->live : NULL;
    cdns_buf values = {0};
    CDNS_EACH_PACKED (text, cdns_record_targets(set)) {
        bool found = endpoint && add_matching(endpoint->options->strings, text, &values);
        for (const clouddns_endpoint *other = endpoint ? all : NULL; other; other = other->next)
            if (other != endpoint && may_merge(state, endpoint, other))
                found |= add_matching(other->options->strings, text, &values);
        if (!found && !(live && add_matching(cdns_record_values(live), text, &values))) {
            cdns_rdata_to_zone(CDNS_TXT, text, &values);
            cdns_buf_add_char(&values, '\0');
        }
    }
    cdns_record_parts parts = cdns_record_parts_of(set);
    parts.values = cdns_packed_sort(&values);
    parts.split_known = true;
    state->scratch->failed |= values.failed;
    clouddns_record *split = cdns_record_make(state->scratch, &parts);
    cdns_buf_free(&values);
    return split ? split : set;
}
