/* Lists of record sets, as providers fill them. */
#ifndef CDNS_MODEL_RECORDS_H
#define CDNS_MODEL_RECORDS_H

#include "model/record.h"

/* A zeroed list is empty. Its items need not live in its own arena. */
struct clouddns_records {
    cdns_arena arena;
    cdns_list list;
    cdns_buf targets; /* scratch */
    cdns_buf values;  /* scratch */
    /* The first add that failed. If a provider ignores it, the list must not count as complete. */
    clouddns_status sticky_error;
};

/* The set in a list that has the same name, type and set id, or NULL. */
const clouddns_record *cdns_records_find(const cdns_list *sets, const clouddns_record *like);

/* Empties the list; `clear` also frees its memory. */
void cdns_records_reset(clouddns_records *records);
void cdns_records_clear(clouddns_records *records);

#endif
