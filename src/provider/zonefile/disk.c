#include "provider/zonefile/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/context.h"
#include "base/file.h"
#include "base/os.h"
#include "base/text.h"

enum {
    MAX_FILE_BYTES = 1 << 30,
    LOCK_POLL_MS = 10,
    LOCK_NOTICE_POLLS = 200
};

clouddns_status cdns_disk_fail(const char *action, const char *path, clouddns_error **err)
{
    int number = errno;
    char reason[CDNS_ERRNO_SIZE];
    clouddns_status status = CLOUDDNS_ERR_IO;
    if (number == ENOMEM)
        return cdns_no_memory(err);
    if (number == ENOENT)
        status = CLOUDDNS_ERR_NOT_FOUND;
    else if (number == EACCES || number == EPERM)
        status = CLOUDDNS_ERR_DENIED;
    return cdns_fail(err, status, "cannot %s %s: %s", action, path,
                     cdns_errno_text(number, reason));
}

static clouddns_status open_regular(cdns_disk_file *file, int access, clouddns_error **err)
{
    file->descriptor = open(file->path, access | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file->descriptor < 0 || fstat(file->descriptor, &file->info) != 0)
        return cdns_disk_fail(access == O_RDONLY ? "read" : "write", file->path, err);
    if (!S_ISREG(file->info.st_mode))
        return cdns_fail(err, CLOUDDNS_ERR_IO, "%s is not a regular file", file->path);
    return CLOUDDNS_OK;
}

static clouddns_status wait_for_lock(const cdns_disk_file *file, const clouddns_context *context,
                                     clouddns_error **err)
{
    for (uint64_t polls = 1; flock(file->descriptor, LOCK_EX | LOCK_NB) != 0; polls++) {
        if (errno != EWOULDBLOCK && errno != EINTR)
            return cdns_disk_fail("lock", file->path, err);
        if (polls == LOCK_NOTICE_POLLS)
            cdns_log(context, CLOUDDNS_LEVEL_WARNING, "waiting for another program to unlock %s",
                     file->path);
        clouddns_status status = cdns_sleep(context, LOCK_POLL_MS, err);
        if (status != CLOUDDNS_OK) {
            cdns_error_prefix(err, "waiting for the lock on %s", file->path);
            return status;
        }
    }
    return CLOUDDNS_OK;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The lock is on the file itself, which a writer replaces. So check the path again after locking.
 */
static clouddns_status open_locked(cdns_disk_file *file, const clouddns_context *context,
                                   clouddns_error **err)
{
    for (;;) {
        CDNS_TRY(open_regular(file, O_RDWR, err));
        CDNS_TRY(wait_for_lock(file, context, err));
        struct stat named;
        file->real_path = realpath(file->path, NULL);
        if (!file->real_path || stat(file->real_path, &named) != 0)
            return cdns_disk_fail("find", file->path, err);
        if (is_same_file(&named, &file->info)) {
            file->info = named;
            return CLOUDDNS_OK;
        }
        cdns_disk_close(file);
        CDNS_TRY(clouddns_context_check(context, err));
    }
}

clouddns_status cdns_disk_open(cdns_disk_file *file, const char *path, bool lock,
                               const clouddns_context *context, clouddns_error **err)
{
    *file = (cdns_disk_file){.path = path, .descriptor = -1};
    CDNS_TRY(lock ? open_locked(file, context, err) : open_regular(file, O_RDONLY, err));
    return cdns_file_read_descriptor(NULL, file->descriptor, path, MAX_FILE_BYTES, &file->bytes,
                                     err);
}

void cdns_disk_close(cdns_disk_file *file)
{
    if (file->descriptor >= 0) {
        /* A child that the host forked meanwhile would otherwise keep the lock. */
        flock(file->descriptor, LOCK_UN);
        close(file->descriptor);
    }
    free(file->real_path);
    cdns_buf_free(&file->bytes);
    *file = (cdns_disk_file){.path = file->path, .descriptor = -1};
}

static clouddns_status copy_access(const cdns_disk_file *old, int descriptor, clouddns_error **err)
{
    struct stat made;
    if (fstat(descriptor, &made) != 0 ||
        ((made.st_uid != old->info.st_uid || made.st_gid != old->info.st_gid) &&
         fchown(descriptor, old->info.st_uid, old->info.st_gid) != 0))
        return cdns_disk_fail("keep the owner and group of", old->path, err);
    /* The name server may need an ACL or a security label to read the file. */
    if (fchmod(descriptor, old->info.st_mode & 07777) != 0 ||
        !cdns_copy_acl(old->descriptor, descriptor))
        return cdns_disk_fail("keep the permissions of", old->path, err);
    return CLOUDDNS_OK;
}

static bool write_all(int descriptor, const cdns_buf *text)
{
    for (size_t done = 0; done < text->length;) {
        ssize_t written = write(descriptor, text->data + done, text->length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return fsync(descriptor) == 0;
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Writes `text` to a hidden file beside `path`, with the access of `old` if that is not NULL. */
static clouddns_status write_temp_file(cdns_buf *temp_path, const char *path, uint64_t tag,
                                       const cdns_disk_file *old, const cdns_buf *text,
                                       clouddns_error **err)
{
    cdns_buf_printf(temp_path, "%.*s.clouddns-%" PRIx64 ".tmp", folder_length(path), path, tag);
    CDNS_TRY(cdns_buf_check(temp_path, err));
    unlink(temp_path->data);
    int descriptor =
        open(temp_path->data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
    if (descriptor < 0)
        return cdns_disk_fail("make a file beside", path, err);
    clouddns_status status = old ? copy_access(old, descriptor, err) : CLOUDDNS_OK;
    if (status == CLOUDDNS_OK && !write_all(descriptor, text))
        status = cdns_disk_fail("write", path, err);
    if (close(descriptor) != 0 && status == CLOUDDNS_OK)
        status = cdns_disk_fail("write", path, err);
    return status;
}

/* Removes the temporary file. After a success, syncs the folder so that the rename is durable. */
static clouddns_status finish(cdns_buf *temp_path, const char *path, clouddns_status status,
                              clouddns_error **err)
{
    if (temp_path->data && !temp_path->failed)
        unlink(temp_path->data);
    if (status == CLOUDDNS_OK) {
        /* Cut back to "FOLDER/.", which needs no memory now that the write has happened. */
        cdns_buf_truncate(temp_path, (size_t)folder_length(path) + 1);
        int folder = open(cdns_buf_text(temp_path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (folder >= 0 && fsync(folder) != 0 && errno != EINVAL)
            status = cdns_fail(err, CLOUDDNS_ERR_UNKNOWN, "%s may not have reached the disk", path);
        if (folder >= 0)
            close(folder);
    }
    cdns_buf_free(temp_path);
    return status;
}

static bool is_unchanged(const cdns_disk_file *file)
{
    struct stat now;
    return stat(file->path, &now) == 0 && is_same_file(&now, &file->info) &&
           now.st_size == file->info.st_size &&
           cdns_file_change_time(&now) == cdns_file_change_time(&file->info);
}

clouddns_status cdns_disk_replace(const cdns_disk_file *file, const cdns_buf *text,
                                  clouddns_error **err)
{
    /* Named after the locked inode: nobody else uses that name, and the next writer removes the
     * file of a writer that was killed. */
    cdns_buf temp_path = {0};
    clouddns_status status =
        write_temp_file(&temp_path, file->real_path, file->info.st_ino, file, text, err);
    if (status == CLOUDDNS_OK && !is_unchanged(file))
        status = cdns_fail(err, CLOUDDNS_ERR_STALE, "%s was edited meanwhile", file->path);
    if (status == CLOUDDNS_OK && rename(temp_path.data, file->real_path) != 0)
        status = cdns_disk_fail("replace", file->path, err);
    return finish(&temp_path, file->real_path, status, err);
}

clouddns_status cdns_disk_remove(const cdns_disk_file *file, clouddns_error **err)
{
    if (!is_unchanged(file))
        return cdns_fail(err, CLOUDDNS_ERR_STALE, "%s was edited meanwhile", file->path);
    return unlink(file->path) == 0 ? CLOUDDNS_OK : cdns_disk_fail("remove", file->path, err);
}

clouddns_status cdns_disk_create(const char *path, const cdns_buf *text, clouddns_error **err)
{
    uint64_t tag;
    CDNS_TRY(cdns_random(&tag, sizeof tag, err));
    cdns_buf temp_path = {0};
    clouddns_status status = write_temp_file(&temp_path, path, tag, NULL, text, err);
    if (status == CLOUDDNS_OK && link(temp_path.data, path) != 0 && errno != EEXIST)
        status = cdns_disk_fail("create", path, err);
    return finish(&temp_path, path, status, err);
}
