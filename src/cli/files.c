#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FIRST_CAPACITY = 1 << 16,
    LONGEST_FILE = 1 << 28,
};

/* Returns NULL, or what went wrong. */
static const char *read_all(FILE *file, char **out)
{
    size_t length = 0;
    for (size_t capacity = FIRST_CAPACITY; capacity <= LONGEST_FILE; capacity *= 2) {
        char *text = realloc(*out, capacity + 1);
        if (!text)
            return strerror(ENOMEM);
        *out = text;
        length += fread(text + length, 1, capacity - length, file);
        text[length] = '\0';
        if (ferror(file))
            return strerror(errno);
        if (length < capacity)
            return strlen(text) == length ? NULL : "it is not text in UTF-8";
    }
    return "it holds 256 MiB or more";
}

char *cli_read_file(const char *path)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    char *text = NULL;
    const char *failure = file ? read_all(file, &text) : strerror(errno);
    if (file && file != stdin)
        fclose(file);
    if (!failure)
        return text;
    cli_log(CLOUDDNS_LEVEL_ERROR, "cannot read %s: %s", path, failure);
    free(text);
    return NULL;
}

/* Closes the descriptor, which may be -1 after a failed open. */
static bool write_all(int descriptor, const char *text)
{
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file)
        return false;
    /* A pipe or a terminal cannot be synced. */
    bool written =
        fputs(text, file) >= 0 && fflush(file) == 0 && (fsync(descriptor) == 0 || errno == EINVAL);
    int cause = errno;
    if (fclose(file) != 0 && written)
        return false;
    errno = cause;
    return written;
}

static bool replace(cli_args *args, const char *path, mode_t mode, const char *text)
{
    size_t size = strlen(path) + sizeof ".XXXXXX";
    char *draft = cli_alloc(args, size);
    snprintf(draft, size, "%s.XXXXXX", path);
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return false;
    if (write_all(descriptor, text) && chmod(draft, mode) == 0 && rename(draft, path) == 0)
        return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

bool cli_write_file(cli *call, const char *path, const char *text)
{
    mode_t mask = umask(0);
    umask(mask);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    char *resolved = exists ? realpath(path, NULL) : NULL;
    bool written = exists && !S_ISREG(old.st_mode)
                       ? write_all(open(path, O_WRONLY), text)
                       : replace(&call->args, resolved ? resolved : path,
                                 exists ? old.st_mode & 0777 : 0666 & ~mask, text);
    if (!written)
        cli_log(CLOUDDNS_LEVEL_ERROR, "cannot write %s: %s", path, strerror(errno));
    free(resolved);
    return written;
}
