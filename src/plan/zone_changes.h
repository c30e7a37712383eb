/* The first step of a plan: finds the declared zones, plans those that are missing, and checks the
 * setting `zone`. It has no I/O. */
#ifndef CDNS_PLAN_ZONE_CHANGES_H
#define CDNS_PLAN_ZONE_CHANGES_H

#include "cache/missing.h"
#include "cache/zone_index.h"
#include "plan/plan.h"

/* Starts the comment of a zone that we create. The owner id follows. */
#define CDNS_ZONE_COMMENT "Created by clouddns for owner "

typedef struct {
    const cdns_config *config;
    const clouddns_endpoints *endpoints;
    const cdns_list *providers;    /* of cdns_provider_info; never empty */
    const cdns_list *out_of_scope; /* of clouddns_zone, to suggest one for a misspelt `zone` */
    /* For Terraform output, the comment of the zones that it has created; else NULL. */
    const char *terraform_comment;
} cdns_zone_request;

typedef struct {
    const cdns_declared_zone *declared;
    cdns_zone_state *zone;
} cdns_zone_match;

/* Completes and builds `zones`, and adds zone changes and problems to `plan`. `matches` may be
 * NULL; it gets a cdns_zone_match for each declaration that has a zone. If `missing` grows, the
 * plan is left as it was. */
clouddns_status cdns_plan_zones(const cdns_zone_request *request, cdns_zone_index *zones,
                                clouddns_plan *plan, cdns_list *matches, cdns_missing *missing,
                                clouddns_error **err);

/* The provider that creates a zone. `name` may be NULL for any. Sets *count to how many could, and
 * returns NULL unless that is one. */
const cdns_provider_info *cdns_zone_creator(const cdns_list *providers, const char *name,
                                            size_t *count);

/* Adds a zone that does not exist. NULL if memory ran out. */
cdns_zone_state *cdns_add_absent_zone(cdns_zone_index *zones, const clouddns_zone *zone,
                                      const cdns_provider_info *provider,
                                      cdns_zone_existence existence);

#endif
