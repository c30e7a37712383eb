#include "sync/adjustments.h"

#include "provider/adjust.h"

static clouddns_status fetch_for_zone(cdns_cycle *cycle, const cdns_missing_zone *missing,
                                      cdns_list *items, clouddns_error **err)
{
    cdns_zone_state *zone = cdns_cycle_zone(missing->zone);
    CDNS_EACH (const cdns_adjusted, asked, &missing->adjustments) {
        cdns_adjusted *item =
            cdns_table_obtain(&zone->adjusted, &cycle->arena, asked->key, sizeof *item);
        if (!item)
            return cdns_no_memory(err);
        if (!item->wanted)
            CDNS_TRY(cdns_list_add(items, item, err));
        item->wanted = asked->wanted;
    }
    clouddns_error *cause = NULL;
    cdns_cycle_unlock(cycle);
    clouddns_status status = cdns_provider_adjust(zone->provider->provider, cycle->context,
                                                  zone->zone, items, &cycle->arena, &cause);
    cdns_cycle_relock(cycle);
    if (status && !cdns_status_is_fatal(status))
        cdns_cycle_fail_zone(cycle, zone, "adjust the records for", status,
                             clouddns_error_message(cause));
    return cdns_error_pass(err, cdns_status_is_fatal(status) ? status : CLOUDDNS_OK, cause);
}

clouddns_status cdns_fetch_adjustments(cdns_cycle *cycle, const cdns_missing *missing,
                                       clouddns_error **err)
{
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (const cdns_missing_zone, entry, &missing->zones) {
        cdns_list items = {0};
        if (!status && entry->adjustments.count && cdns_zone_is_usable(entry->zone))
            status = fetch_for_zone(cycle, entry, &items, err);
        cdns_list_free(&items);
    }
    return status;
}
