/* What each marker format implements. */
#ifndef CDNS_OWNERSHIP_REGISTRY_OPS_H
#define CDNS_OWNERSHIP_REGISTRY_OPS_H

#include "ownership/name_writes.h"

typedef bool cdns_marker_test(const cdns_config *config, const char *text);

typedef struct {
    /* Whether an unquoted TXT value is part of such a marker. */
    cdns_marker_test *recognises;
    /* Sets owners while a name is read, also for sets that are gone. May be NULL. */
    void (*add_entries)(cdns_name_state *state);
    /* Sets *owner if such a marker covers a live set. May be NULL. */
    void (*read)(const cdns_name_state *state, const cdns_rrset_state *rrset, cdns_owner *owner);
    /* Adds the marker writes for the changes. The registry in use marks the sets; another one takes
     * its markers off the sets that are adopted. Returns NULL, or why it cannot. */
    const char *(*write)(cdns_name_writes *writes);
    /* The kinds of source that an input speaks for if it names none. NULL stands for all. */
    const char *const *default_kinds;
} cdns_registry_ops;

/* Whether a set that external-dns's markers cannot cover, as at the apex, gets one of ours. */
static inline bool cdns_uses_both_markers(const cdns_config *config)
{
    return config->external_dns && config->registry == CDNS_REGISTRY_EXTERNAL_DNS;
}

/* Whether that is so for a set of this type at this name. */
bool cdns_needs_own_marker(const cdns_name_state *state, cdns_type type);

/* Whether a marker of external-dns can name the source with this key. */
bool cdns_external_dns_can_name(const char *source);

/* The set to write. external-dns deletes a record by building its values again without the final
 * dot, so in its place they have none where that is allowed. NULL if memory ran out. */
const clouddns_record *cdns_spell_for_registry(const cdns_name_state *state,
                                               const clouddns_record *set);

extern const cdns_registry_ops cdns_clouddns_registry;
extern const cdns_registry_ops cdns_external_dns_registry;
extern const cdns_registry_ops cdns_mate_registry;

#endif
