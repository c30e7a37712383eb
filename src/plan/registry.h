/* The marker formats: ours, external-dns's and mate's, each in a file of its own. */
#ifndef CDNS_PLAN_REGISTRY_H
#define CDNS_PLAN_REGISTRY_H

#include "plan/holding.h"

typedef struct {
    /* Whether an unquoted TXT value is part of such a marker. */
    bool (*recognises)(const cdns_rules *rules, const char *text);
    /* Sets the tenure of a live set, if such a marker covers it. */
    void (*read)(cdns_holding *holding, cdns_slot *slot);
    /* Adds the marker writes that the slots' fates call for: it marks sets if it is the registry in
     * use, and else takes its markers off what is adopted. Returns NULL, or why it cannot. */
    const char *(*write)(cdns_holding *holding);
} cdns_registry;

extern const cdns_registry cdns_clouddns_registry;
extern const cdns_registry cdns_external_dns_registry;
extern const cdns_registry cdns_mate_registry;

/* Indexed by tool. */
extern const cdns_registry *const cdns_registries[CDNS_TOOL_NONE];

/* These also add slots for claims whose sets are gone. */
void cdns_clouddns_survey(cdns_holding *holding);
void cdns_mate_survey(cdns_holding *holding);

/* Whether the name's marker has a value of a version that we do not know. */
bool cdns_clouddns_marker_is_future(cdns_holding *holding);

/* Whether the zone has anything of ours at the name in hand. */
bool cdns_site_holds_ours(cdns_planning *run, cdns_site *site);

/* Helpers for the other tools' markers, which are ordinary TXT sets. */

/* The other tool whose marker is among the values of a set; or CDNS_TOOL_NONE. */
cdns_tool cdns_record_marks_for(const cdns_rules *rules, const clouddns_record *record);

/* A TXT set's value, unquoted, in the order stored. NULL past the end. */
const char *cdns_txt_text(const clouddns_record *record, size_t index, cdns_arena *arena);

/* Replaces a tool's values in a TXT set, which may be NULL, and keeps the others. `texts` ends in
 * NULL; `like` gives the new set's name, and its routing. */
void cdns_rewrite_txt_marker(cdns_holding *holding, cdns_tool tool, const clouddns_record *old,
                             const cdns_record_parts *like, const char *const *texts);

/* The plain text of one of external-dns's encrypted markers; NULL if the key does not open it. */
const char *cdns_open_sealed_marker(const cdns_rules *rules, const char *text, cdns_arena *arena);
bool cdns_looks_sealed(const char *text);

#endif
