/* Which file holds which zone. A zone's id is its file's name without ".zone", or its own name if
 * a setting names its file. */
#ifndef CDNS_PROVIDER_ZONEFILE_FOLDER_H
#define CDNS_PROVIDER_ZONEFILE_FOLDER_H

#include <clouddns/context.h>

#include "base/arena.h"
#include "base/buf.h"
#include "base/list.h"

#define CDNS_ZONE_FILE_ENDING ".zone"

typedef struct {
    const char *path; /* NULL if only named files are used */
    cdns_list named_files;
    bool warned; /* that it has no zone files */
} cdns_zone_folder;

/* Reads the settings `dir` and `file`. Free the folder also after a failure. */
clouddns_status cdns_zone_folder_init(cdns_zone_folder *folder, const char *const *settings,
                                      cdns_arena *arena, clouddns_error **err);
void cdns_zone_folder_free(cdns_zone_folder *folder);

/* Adds the path of a zone's file, which need not exist. */
clouddns_status cdns_zone_folder_path(const cdns_zone_folder *folder, const char *id,
                                      cdns_buf *path, clouddns_error **err);

/* Whether a setting names the zone's file. Such a zone exists even if its file is missing. */
bool cdns_zone_folder_names(const cdns_zone_folder *folder, const char *id);

/* Adds the ids of the zones, sorted. */
clouddns_status cdns_zone_folder_list(cdns_zone_folder *folder, const clouddns_context *context,
                                      cdns_arena *arena, cdns_list *ids, clouddns_error **err);

#endif
