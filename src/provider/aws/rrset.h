/* Record sets in Route 53's XML, whose numeric escapes are octal where ours are decimal. */
#ifndef CDNS_PROVIDER_AWS_RRSET_H
#define CDNS_PROVIDER_AWS_RRSET_H

#include <clouddns/record.h>

#include "base/buf.h"

/* Adds Route 53's text in zone-file syntax. */
void cdns_rrset_decode(cdns_buf *out, const char *text, size_t length);

/* Adds a name as Route 53 lists it, final dot included. */
void cdns_rrset_encode_name(cdns_buf *out, const char *name);

/* Where the next page starts, in Route 53's spelling. The name is empty after the last page. */
typedef struct {
    cdns_buf name;
    cdns_buf type;
    cdns_buf identifier;
} cdns_rrset_position;

/* Reads a ListResourceRecordSets answer. Free the zeroed `next` in any case. */
clouddns_status cdns_rrset_parse(const char *bytes, size_t length, clouddns_records *into,
                                 cdns_rrset_position *next, clouddns_error **err);
void cdns_rrset_position_free(cdns_rrset_position *position);

/* Adds a <Change> that creates a set, or deletes it exactly as it was listed. */
void cdns_rrset_add_change(cdns_buf *out, const clouddns_record *record, bool is_delete);

#endif
