/* The table of marker formats, and the questions that are put to all of them. */
#ifndef CDNS_OWNERSHIP_REGISTRY_H
#define CDNS_OWNERSHIP_REGISTRY_H

#include "ownership/registry_ops.h"

extern const cdns_registry_ops *const cdns_registries[CDNS_REGISTRY_NONE];

/* The kinds that an input speaks for if it names none. NULL stands for all kinds. */
const char *const *cdns_registry_default_kinds(cdns_registry_id id);

/* Whether its markers name the source of a record, which a one-source sync needs. */
bool cdns_registry_records_sources(cdns_registry_id id);

/* The other tool whose marker is among the values of a set; else CDNS_REGISTRY_NONE. */
cdns_registry_id cdns_registry_of_marker(const cdns_config *config, const clouddns_record *record);

/* Whether a wanted TXT set has a value that this configuration would trust as a marker. */
bool cdns_record_forges_marker(const cdns_config *config, const clouddns_record *record);

/* Adds the marker writes of every registry that takes part. Returns NULL, or why it cannot. */
const char *cdns_add_marker_writes(cdns_name_writes *writes);

/* Under another registry than ours, a set that 1.0 left alone may already count as owned. So that
 * an upgrade does not remove it, the settings must name its type or its routing policy. */
bool cdns_registry_manages(const cdns_config *config, const clouddns_record *record);

#endif
