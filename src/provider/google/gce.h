/* The provider `gce`: Compute Engine's instance groups, backend services and forwarding rules. */
#ifndef CDNS_PROVIDER_GOOGLE_GCE_H
#define CDNS_PROVIDER_GOOGLE_GCE_H

#include "base/list.h"
#include "base/table.h"
#include "provider/google/client.h"

/* The instances of one project, kept for a cycle. */
typedef struct {
    const char *project; /* NULL while nothing is kept */
    cdns_arena arena;
    cdns_table instances;
    cdns_list unreachable;
} cdns_instance_cache;

typedef struct {
    cdns_google google;
    cdns_instance_cache cache;
} cdns_gce;

/* Where a resource lives, as the start of its path: "/zones/Z", "/regions/R" or "/global". */
typedef struct {
    char path[80];
} cdns_gce_scope;

/* gce.c */

/* False unless `location` is "global", a region or a zone. */
bool cdns_gce_scope_of(const char *location, cdns_gce_scope *out);

/* Like cdns_google_begin(), for SCOPE/COLLECTION/NAME/VERB; the last two may be NULL. */
void cdns_gce_begin(const cdns_google *google, cdns_google_call *call, const char *what,
                    const char *project, const cdns_gce_scope *scope, const char *collection,
                    const char *name, const char *verb);

/* Starts a call on the backend service NAME or REGION/NAME. */
clouddns_status cdns_gce_begin_service(const cdns_google *google, cdns_google_call *call,
                                       const char *what, const char *service, cdns_gce_scope *scope,
                                       clouddns_error **err);

/* Replaces `call` with one whose response is the backend service. */
clouddns_status cdns_gce_get_service(cdns_google *google, clouddns_context *context,
                                     const char *service, cdns_google_call *call,
                                     clouddns_error **err);

/* The zone and name in a link that ends in zones/ZONE/COLLECTION/NAME. */
typedef struct {
    char zone[64];
    char name[64];
} cdns_gce_resource;
bool cdns_gce_parse_link(const char *link, const char *collection, cdns_gce_resource *out);

/* Adds a group's members, as cdns_gce_place in `arena`. `state` is ALL or RUNNING. */
clouddns_status cdns_gce_list_members(cdns_google *google, clouddns_context *context,
                                      const char *project, const cdns_gce_scope *scope,
                                      const char *group, const char *state, cdns_arena *arena,
                                      cdns_list *members, clouddns_error **err);

/* An aggregated list. `on_item` gets each resource. Zones that are down go to `unreachable`.
 */
typedef struct {
    const char *what;
    const char *kind;
    const char *collection;
    const char *fields; /* of one resource */
    const char *filter; /* may be NULL */
    cdns_google_page_fn *on_item;
    void *self;
    cdns_arena *arena;
    cdns_list *unreachable;
} cdns_gce_aggregate;
clouddns_status cdns_gce_aggregated_list(cdns_google *google, clouddns_context *context,
                                         const char *project, cdns_gce_aggregate *list,
                                         clouddns_error **err);

/* gce_lookup.c */
clouddns_status cdns_gce_resolve(void *self, clouddns_context *context, clouddns_lookup *lookup,
                                 clouddns_error **err);
void cdns_gce_clear_cache(void *self);

/* gce_describe.c */
clouddns_status cdns_gce_describe(void *self, clouddns_context *context,
                                  clouddns_backends *backends, clouddns_error **err);

/* gce_steps.c */
clouddns_status cdns_gce_apply_step(void *self, clouddns_context *context,
                                    const clouddns_step *step, clouddns_error **err);

/* gce_services.c */

/* Whether a backend service belongs to a passthrough load balancer, and not to a proxy. */
bool cdns_gce_is_passthrough(const json_t *service);

/* Attaches the group of this name in `zone` to a service, or detaches it. */
clouddns_status cdns_gce_set_backend(cdns_google *google, clouddns_context *context,
                                     const char *service, const char *zone, const char *group,
                                     bool attached, clouddns_error **err);

/* gce_operation.c: sends a write and waits for its operation. Afterwards the `error` member of the
 * call's response is that of the request or of the operation. */
clouddns_status cdns_gce_write(cdns_google *google, clouddns_context *context,
                               const cdns_gce_scope *scope, cdns_google_call *call,
                               clouddns_error **err);

#endif
