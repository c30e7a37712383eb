/* Private to this folder. Keeps an undo plan for each cycle that wrote, in a folder of bounded
 * size. */
#ifndef CDNS_CONTROLLER_UNDO_FOLDER_H
#define CDNS_CONTROLLER_UNDO_FOLDER_H

#include <clouddns/sync.h>

typedef struct {
    char *path; /* NULL if no plans are kept */
    uint64_t max_bytes;
} cdns_undo_folder;

/* Reads the settings `undo_folder` and `undo_max_bytes`. Free `path` afterwards. */
clouddns_status cdns_undo_folder_configure(cdns_undo_folder *folder, const char *const *settings,
                                           clouddns_error **err);

/* Creates the folder, and fails if it cannot be written. */
clouddns_status cdns_undo_folder_prepare(const cdns_undo_folder *folder, clouddns_error **err);

/* `report` may be NULL. A failure is only logged, because DNS must go on. */
void cdns_undo_folder_add(const cdns_undo_folder *folder, const clouddns_context *context,
                          const clouddns_sync *sync, const clouddns_plan *report);

#endif
