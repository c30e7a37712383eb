/* Private to this folder. Works out what each shared set at a name should hold: the values of our
 * shared endpoints, and all that the others have put there. */
#ifndef CDNS_PLAN_SHARED_SETS_H
#define CDNS_PLAN_SHARED_SETS_H

#include "safety/proposal.h"

/* Takes the valid shared items out of `all`, and returns them. Where a shared and a plain item
 * cannot both stay, the one that does not hold the set gets `conflict`. */
cdns_desired *cdns_take_shared(cdns_name_check *check, cdns_desired **all);

/* Takes out the shared items that cannot stay beside a set which passes to another source. They get
 * `conflict`. */
void cdns_yield_to_other_sources(cdns_name_check *check, cdns_desired **shared,
                                 const cdns_desired *plain);

/* Adds one item to `all` for each shared set that is to be written, and proposes the removals. */
void cdns_plan_shared_sets(cdns_name_check *check, const cdns_desired *shared, cdns_desired **all);

/* The contributors of a change, as the text that a saved plan has, and back. */
const char *cdns_contributors_format(const cdns_contributor *contributors, cdns_arena *arena);
const cdns_contributor *cdns_contributors_parse(const char *text, cdns_arena *arena);

#endif
