/* Private to this folder. One run of the Terraform output. The planner says what is wanted, by
 * planning for zones in which no wanted name exists. That is compared with what is live, and
 * written. */
#ifndef CDNS_OUTPUT_TERRAFORM_RUN_H
#define CDNS_OUTPUT_TERRAFORM_RUN_H

#include "model/lookup.h"
#include "output/terraform/hcl.h"
#include "plan/zone_changes.h"
#include "sync/fetch.h"

typedef struct cdns_tf cdns_tf;
typedef struct cdns_tf_zone cdns_tf_zone;

typedef struct {
    const char *provider; /* ours */
    const char *zone_type;
    const char *record_type;
    bool overwrites; /* creating a record replaces one that exists */
    /* Writes a zone, its networks and its records, and reports what it cannot. */
    void (*write)(cdns_tf *work, const cdns_tf_zone *zone);
} cdns_tf_cloud;

extern const cdns_tf_cloud cdns_tf_aws;
extern const cdns_tf_cloud cdns_tf_google;

typedef struct {
    const char *name;
    const clouddns_record *set;
    const char *source;
    const char *label; /* of its resource, which the items of a folded set share */
    bool blocked;
} cdns_tf_set;

struct cdns_tf_zone {
    cdns_zone_state *live;
    cdns_snapshot
        context; /* the live sets that decide where a wanted name belongs, or what it is */
    cdns_table owned_names; /* names that Terraform has here, although a child zone holds them */
    const cdns_tf_cloud *cloud;
    const char *label;
    const char *address;
    const char *origin; /* where it is declared; NULL if it is not */
    bool managed;       /* a resource, and not a data source */
    bool in_state;      /* the caller's state has it, and so tells which records are Terraform's */
    cdns_list networks; /* sorted */
    cdns_list sets;     /* of cdns_tf_set, by name, type and set id */
    cdns_table names;   /* the index in `sets` of each name's first */
};

struct cdns_tf {
    cdns_cycle cycle;
    const char *comment; /* of the zones that the output creates */
    cdns_list matches;   /* of cdns_zone_match */
    cdns_arena scratch;
    cdns_missing missing;       /* stays empty, because the zones are read whole */
    cdns_list zones;            /* of cdns_tf_zone */
    clouddns_endpoints *wanted; /* the caller's, with references checked */
    cdns_table state;           /* addresses, without their modules */
    cdns_list state_zones;      /* those of them that are zones */
    cdns_list incomplete_names; /* names of which something is left out */
    cdns_list placeholders;     /* of clouddns_lookup; the cycle only borrows them */
    bool adopts;
    const char
        *omitted; /* the first thing left out that Terraform may own; NULL if there is none */
    cdns_hcl hcl;
};

void cdns_tf_report(cdns_tf *work, clouddns_severity severity, cdns_problem_code code,
                    const char *name, const char *source, const char *format, ...)
    CDNS_PRINTF(6, 7);

/* Makes Terraform's plan fail. `what` is the thing that is left out. */
void cdns_tf_mark_incomplete(cdns_tf *work, const char *what);

#endif
