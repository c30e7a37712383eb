/* The deletes and creates that carry out the changes at one name, while they are collected. */
#ifndef CDNS_OWNERSHIP_NAME_WRITES_H
#define CDNS_OWNERSHIP_NAME_WRITES_H

#include "ownership/rrset_change.h"

/* Set the first three members, and zero the rest. */
typedef struct {
    const cdns_name_state *state;
    const cdns_rrset_change *changes; /* one for each set at the name, also those that are kept */
    const cdns_table *wanted_names;   /* a marker may not take the place of one of these */
    cdns_list deletes;
    cdns_list creates;
} cdns_name_writes;

/* Whether a set with this name, type and set id is deleted. */
bool cdns_writes_delete(const cdns_name_writes *writes, const clouddns_record *record);

/* Frees the lists. If they ran out of memory, the scratch arena says so afterwards. */
void cdns_name_writes_free(cdns_name_writes *writes);

#endif
