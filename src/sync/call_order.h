/* Private to this folder. Keeps calls that run together from undoing each other's work. Where two
 * calls are about the same records, the result is that of the later one. */
#ifndef CDNS_SYNC_CALL_ORDER_H
#define CDNS_SYNC_CALL_ORDER_H

#include "sync/cycle.h"

/* Waits until the earlier calls that this one must follow have ended their writes. */
clouddns_status cdns_wait_for_earlier_calls(cdns_cycle *cycle, clouddns_error **err);

/* Call it once the names are planned. If another call is writing to one of them, it waits for that
 * and sets *outdated: the names must then be planned again. */
clouddns_status cdns_claim_names(cdns_cycle *cycle, bool *outdated, clouddns_error **err);

/* Whether a later one-source sync has newer input for this name than the whole sync `cycle`. */
bool cdns_has_newer_input(const cdns_cycle *cycle, const char *name);

/* Lets the calls that wait for this one go on. */
void cdns_end_writing(cdns_cycle *cycle);

#endif
