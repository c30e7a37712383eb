/* The input of the safety check: changes that are proposed at one name in one zone. */
#ifndef CDNS_SAFETY_PROPOSAL_H
#define CDNS_SAFETY_PROPOSAL_H

#include "model/name_report.h"
#include "ownership/rrset_change.h"
#include "safety/scope.h"

typedef enum {
    CDNS_ALLOWED,
    CDNS_REFUSED_NOT_OWNED,
    CDNS_REFUSED_MODIFIED,     /* someone changed a set of ours that would be removed */
    CDNS_REFUSED_OTHER_SOURCE, /* another source of this owner holds the set */
    CDNS_REFUSED_OTHER_CLUSTER,
    CDNS_REFUSED_UNUSABLE,   /* a pending or invalid endpoint stands for the set */
    CDNS_REFUSED_INCOMPLETE, /* the input may not tell all that is wanted */
    CDNS_REFUSED_POLICY,
    CDNS_REFUSED_MASS_DELETE,
} cdns_refusal;

/* Changes that are made together or not at all, so that a name is never left half moved. */
typedef struct cdns_proposal {
    struct cdns_proposal *next;
    const cdns_desired *desired; /* NULL if it only gives up one set */
    cdns_rrset_change *changes;
    /* Set by the check. */
    cdns_refusal refusal;
    bool accepted;
} cdns_proposal;

typedef struct {
    const cdns_scope *scope;
    const cdns_name_state *state;
    const clouddns_endpoint *wanted; /* the chain of endpoints at the name; may be NULL */
    cdns_name_report *report;
    const cdns_desired *unusable; /* the pending and invalid endpoints, without sets */
    const cdns_desired *desired;  /* the other endpoints, once conflicts are resolved */
    bool removals_held;           /* the zone is over the mass-delete limit */
    cdns_proposal *proposals;
    bool relies_on_unclaimed_value; /* a wanted value of a shared set is live without a claim */
} cdns_name_check;

/* Drops the sets of an item that is in no list, and adds it to `check->unusable`. Its source then
 * keeps what it has, as for a pending endpoint, or else as for an invalid one. */
void cdns_make_unusable(cdns_name_check *check, cdns_desired *item, bool pending);

/* These two add to the end. If memory runs out, the scratch arena says so. */
cdns_proposal *cdns_propose(cdns_name_check *check, const cdns_desired *desired);
void cdns_proposal_add(const cdns_name_check *check, cdns_proposal *proposal,
                       cdns_rrset_change change);

#endif
