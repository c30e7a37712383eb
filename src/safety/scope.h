/* Which sources an input speaks for, and which of them it may not know completely. */
#ifndef CDNS_SAFETY_SCOPE_H
#define CDNS_SAFETY_SCOPE_H

#include "cache/contributions.h"
#include "cache/zone_index.h"
#include "model/endpoints.h"
#include "ownership/name_state.h"

/* Set the first six members, zero the rest, and call cdns_scope_init(). */
typedef struct {
    const cdns_config *config;
    const clouddns_endpoints *endpoints;
    const char *source; /* of a one-source sync; else NULL */
    /* A saved plan speaks for every source, and wants each set of ours that it leaves alone. */
    bool saved;
    const cdns_contributions *contributions; /* for a one-source sync; may be NULL */
    bool allows_mass_delete;                 /* for this call, whatever the config says */

    char source_tag[CDNS_TAG_SIZE];
    char cluster[CDNS_CLUSTER_LENGTH + 1]; /* "" if it is not known */
    bool zones_incomplete;                 /* some provider has never listed its zones */
    bool file_failed;                      /* a source failed, and it may be a file */
    cdns_arena arena;
    cdns_table unnamed;      /* the names and source tags that nameless endpoints may stand for */
    bool has_unnamed_object; /* one of them is an object */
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

/* Whether the input would list every source of the kind that a tag starts with. */
bool cdns_scope_reads_kind(const cdns_scope *scope, const char *tag);

/* Whether one of the endpoints in a chain, which may be NULL, has this source tag. */
bool cdns_scope_source_is_present(const cdns_scope *scope, const clouddns_endpoint *wanted,
                                  const char *tag);

/* Whether the input speaks for none of the sources of a set of ours. `wanted` is the chain of
 * endpoints at the set's name. */
bool cdns_scope_excludes(const cdns_scope *scope, const clouddns_endpoint *wanted,
                         const cdns_owner *owner);

/* Whether a marker's `cluster`, which may be NULL, is that of another cluster with our owner id.
 * It is not, once the setting `adopt` names our own id. */
bool cdns_scope_is_other_cluster(const cdns_scope *scope, const char *cluster);

/* Which clusters with our owner id have a set, or values of a shared set, at a name. */
typedef struct {
    bool this_cluster;
    bool other_cluster;
} cdns_name_writers;

cdns_name_writers cdns_scope_find_writers(const cdns_scope *scope, const cdns_name_state *state);

#endif
