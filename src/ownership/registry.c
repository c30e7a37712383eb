#include "ownership/registry.h"

const cdns_registry_ops *const cdns_registries[CDNS_REGISTRY_NONE] = {
    [CDNS_REGISTRY_CLOUDDNS] = &cdns_clouddns_registry,
    [CDNS_REGISTRY_EXTERNAL_DNS] = &cdns_external_dns_registry,
    [CDNS_REGISTRY_MATE] = &cdns_mate_registry,
};

const char *const *cdns_registry_default_kinds(cdns_registry_id id)
{
    return id == CDNS_REGISTRY_NONE ? NULL : cdns_registries[id]->default_kinds;
}

bool cdns_registry_records_sources(cdns_registry_id id)
{
    return id != CDNS_REGISTRY_MATE && id != CDNS_REGISTRY_NONE;
}

static bool has_marker(const cdns_config *config, cdns_registry_id id,
                       const clouddns_record *record)
{
    CDNS_EACH_PACKED (text, cdns_record_targets(record))
        if (cdns_registries[id]->recognises(config, text))
            return true;
    return false;
}

cdns_registry_id cdns_registry_of_marker(const cdns_config *config, const clouddns_record *record)
{
    for (cdns_registry_id id = 0; record->type == CDNS_TXT && id != CDNS_REGISTRY_NONE; id++)
        if (id != CDNS_REGISTRY_CLOUDDNS && has_marker(config, id, record))
            return id;
    return CDNS_REGISTRY_NONE;
}

static bool takes_part(const cdns_config *config, cdns_registry_id id)
{
    return id == CDNS_REGISTRY_CLOUDDNS || id == config->registry ||
           cdns_config_adopts_from(config, id);
}

bool cdns_registry_manages(const cdns_config *config, const clouddns_record *record)
{
    if (config->registry == CDNS_REGISTRY_CLOUDDNS || !cdns_record_was_opaque_in_1_0(record))
        return true;
    return ((cdns_default_types() | config->unmarked_types) >> record->type & 1U) &&
           (config->own_geoproximity ||
            cdns_attributes_routing(record->attributes) != CDNS_GEOPROXIMITY);
}

bool cdns_record_forges_marker(const cdns_config *config, const clouddns_record *record)
{
    for (cdns_registry_id id = 0; record->type == CDNS_TXT && id != CDNS_REGISTRY_NONE; id++)
        if ((config->registry != CDNS_REGISTRY_CLOUDDNS || takes_part(config, id)) &&
            has_marker(config, id, record))
            return true;
    return false;
}

const char *cdns_add_marker_writes(cdns_name_writes *writes)
{
    const char *error = NULL;
    for (cdns_registry_id id = 0; !error && id != CDNS_REGISTRY_NONE; id++)
        if (takes_part(writes->state->config, id))
            error = cdns_registries[id]->write(writes);
    return error;
}
