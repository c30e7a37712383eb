/* Which sources an input speaks for, and which of them it may not know completely. */
#ifndef CDNS_SAFETY_SCOPE_H
#define CDNS_SAFETY_SCOPE_H

#include "cache/zone_index.h"
#include "model/endpoints.h"
#include "ownership/name_state.h"

/* Set the first four members, zero the rest, and call cdns_scope_init(). */
typedef struct {
    const cdns_config *config;
    const clouddns_endpoints *endpoints;
    const char *source; /* of a one-source sync; else NULL */
    /* A saved plan speaks for every source, and wants each set of ours that it leaves alone. */
    bool saved;

    char source_tag[CDNS_TAG_SIZE];
    bool file_failed; /* a source failed, and it may be a file */
    cdns_arena arena;
    cdns_table unnamed;      /* the names and source tags that nameless endpoints may stand for */
    bool has_unnamed_object; /* one of them is an object, which may add to any merged set */
} cdns_scope;

/* Refuses endpoints or a source from which no plan can be made. */
clouddns_status cdns_scope_validate(const cdns_config *config, const clouddns_endpoints *endpoints,
                                    const char *source, clouddns_error **err);

/* Call cdns_scope_free() afterwards, also on failure. */
clouddns_status cdns_scope_init(cdns_scope *scope, const cdns_zone_index *zones,
                                clouddns_error **err);
void cdns_scope_free(cdns_scope *scope);

/* The key of an endpoint's source, and its tag in markers. */
const char *cdns_scope_source(const cdns_scope *scope, const clouddns_endpoint *endpoint);
const char *cdns_scope_source_tag(const cdns_scope *scope, const clouddns_endpoint *endpoint);

/* In these, `wanted` is the chain of endpoints at the set's name, and may be NULL. */

/* Whether a set of ours belongs to a source that the input does not speak for. */
bool cdns_scope_excludes(const cdns_scope *scope, const clouddns_endpoint *wanted,
                         const cdns_owner *owner);

/* Whether a source that failed may want a set of ours. */
bool cdns_scope_is_unread(const cdns_scope *scope, const clouddns_endpoint *wanted,
                          const cdns_owner *owner);

/* Whether the set's source is an object that is too broken to give its names. */
bool cdns_scope_source_is_unnamed(const cdns_scope *scope, const clouddns_endpoint *wanted,
                                  const cdns_owner *owner);

/* Whether an endpoint without a valid name may stand for this set. */
bool cdns_scope_may_want(const cdns_scope *scope, const char *name, const cdns_owner *owner);

#endif
