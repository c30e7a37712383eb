#include "provider/capabilities.h"

#include "base/settings.h"
#include "model/attributes.h"
#include "model/record_type.h"
#include "provider/alias_rules.h"

clouddns_status cdns_capabilities_parse(const char *const *settings, cdns_capabilities *out,
                                        clouddns_error **err)
{
    static const char *const keys[] = {"alias",
                                       "health_checks",
                                       "primary_health_check",
                                       "unique_zone_ids",
                                       "folded_sets",
                                       "private_delegation",
                                       "read_name",
                                       "read_subtree",
                                       "local",
                                       "optional_final_dot",
                                       "concurrent",
                                       "page_size",
                                       "max_weight",
                                       "max_set_values",
                                       "max_value_bytes",
                                       "max_batch_values",
                                       "max_batch_bytes",
                                       "max_batch_sets",
                                       "zone_quota",
                                       "type",
                                       "routing",
                                       "scheme",
                                       "atomic",
                                       "exact_deletes",
                                       "properties",
                                       "default_ttl",
                                       NULL};
    /* In the order of `keys`. */
    bool *const flags[] = {&out->alias,
                           &out->health_checks,
                           &out->primary_health_check,
                           &out->unique_zone_ids,
                           &out->folded_sets,
                           &out->private_delegation,
                           &out->read_name,
                           &out->read_subtree,
                           &out->local,
                           &out->optional_final_dot,
                           &out->concurrent};
    uint64_t *const limits[] = {
        &out->page_size,        &out->max_weight,      &out->max_set_values, &out->max_value_bytes,
        &out->max_batch_values, &out->max_batch_bytes, &out->max_batch_sets, &out->zone_quota};

    *out = (cdns_capabilities){.routings = 1U << CDNS_SIMPLE,
                               .private_delegation = true,
                               .atomic = true,
                               .alias_rules = &cdns_aws_alias_rules};
    CDNS_TRY(cdns_settings_check(settings, keys, "capabilities", err));
    for (size_t i = 0; i < CDNS_COUNT(flags); i++)
        CDNS_TRY(cdns_settings_bool(settings, keys[i], flags[i], err));
    for (size_t i = 0; i < CDNS_COUNT(limits); i++) {
        CDNS_TRY(
            cdns_settings_uint(settings, keys[CDNS_COUNT(flags) + i], UINT32_MAX, limits[i], err));
        *limits[i] = *limits[i] ? *limits[i] : UINT32_MAX;
    }
    CDNS_TRY(cdns_settings_bool(settings, "properties", &out->properties, err));
    CDNS_TRY(cdns_settings_bool(settings, "default_ttl", &out->default_ttl, err));
    CDNS_TRY(cdns_settings_bool(settings, "atomic", &out->atomic, err));
    out->exact_deletes = out->atomic;
    CDNS_TRY(cdns_settings_bool(settings, "exact_deletes", &out->exact_deletes, err));
    if (out->atomic ? !out->exact_deletes : out->folded_sets)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "capabilities: %s",
                         out->atomic ? "`exact_deletes=false` needs `atomic=false`"
                                     : "`folded_sets` needs atomic batches");
    CDNS_TRY(cdns_types_parse(settings, "type", &out->types, err));
    out->types = out->types ? out->types : cdns_default_types();
    for (; settings && *settings; settings++) {
        unsigned routing = CDNS_SIMPLE;
        CDNS_TRY(cdns_settings_choice((const char *[]){*settings, NULL}, "routing",
                                      cdns_routing_names, &routing, err));
        out->routings |= 1U << routing;
    }
    return CLOUDDNS_OK;
}
