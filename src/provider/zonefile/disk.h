/* Reading, locking and replacing a zone's file, so that no failure or second writer loses text. */
#ifndef CDNS_PROVIDER_ZONEFILE_DISK_H
#define CDNS_PROVIDER_ZONEFILE_DISK_H

#include <clouddns/context.h>
#include <sys/stat.h>

#include "base/buf.h"

typedef struct {
    const char *path;
    char *real_path; /* with links followed; set only if it is locked */
    int descriptor;
    struct stat info; /* from before it was read */
    cdns_buf bytes;
} cdns_disk_file;

/* Close the file also after a failure. With `lock` it waits for other writers, and blocks them
 * until it is closed. */
clouddns_status cdns_disk_open(cdns_disk_file *file, const char *path, bool lock,
                               const clouddns_context *context, clouddns_error **err);
void cdns_disk_close(cdns_disk_file *file);

/* Replaces a locked file in one step. CLOUDDNS_ERR_STALE if someone who takes no lock changed it.
 */
clouddns_status cdns_disk_replace(const cdns_disk_file *file, const cdns_buf *text,
                                  clouddns_error **err);

/* Removes a locked file, with the same check. Of a symbolic link, it removes only the link. */
clouddns_status cdns_disk_remove(const cdns_disk_file *file, clouddns_error **err);

/* Creates a file atomically. An existing file is not changed. */
clouddns_status cdns_disk_create(const char *path, const cdns_buf *text, clouddns_error **err);

/* The failure that errno stands for: "cannot ACTION PATH: reason". */
clouddns_status cdns_disk_fail(const char *action, const char *path, clouddns_error **err);

#endif
