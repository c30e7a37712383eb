/* Private to this folder. Decides which sets of a name an endpoint file can describe exactly, so
 * that applying an export changes no record. */
#ifndef CDNS_OUTPUT_EXPORTABLE_H
#define CDNS_OUTPUT_EXPORTABLE_H

#include "ownership/name_state.h"

typedef struct cdns_export_item {
    struct cdns_export_item *next;
    const cdns_rrset_state *rrset;
    const clouddns_record *set; /* the live one, with a set id that an endpoint can have */
    const char *left_out;       /* why it cannot be exported; NULL if it can */
} cdns_export_item;

/* Lists the live sets, except markers and the apex SOA and NS, in the state's scratch arena. */
cdns_export_item *cdns_export_items(const cdns_name_state *state);

#endif
