#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns NULL, or what went wrong. There is no limit, because a saved plan has none. */
static const char *read_all(FILE *file, char **out)
{
    size_t capacity = 0;
    ssize_t length = getdelim(out, &capacity, '\0', file);
    if (length >= 0)
        return strlen(*out) == (size_t)length ? NULL : "it is not text in UTF-8";
    if (!feof(file))
        return strerror(errno);
    free(*out);
    *out = strdup("");
    return *out ? NULL : strerror(ENOMEM);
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
    char *temporary = cli_alloc(args, size);
    snprintf(temporary, size, "%s.XXXXXX", path);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return false;
    if (write_all(descriptor, text) && chmod(temporary, mode) == 0 && rename(temporary, path) == 0)
        return true;
    int cause = errno;
    unlink(temporary);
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

static bool is_same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* Whether it is read if its folder is an input. */
static bool has_input_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    const char *const *known = CLI_WORDS(".yaml", ".yml", ".json", ".jsonl", ".ndjson");
    while (dot && *known && strcmp(dot, *known) != 0)
        known++;
    return dot && *known;
}

static bool is_input(cli_args *args, const char *input, const char *path)
{
    return is_same_file(input, path) ||
           (is_same_file(input, dirname(cli_copy(args, path))) && has_input_extension(path));
}

/* Whether a provider's settings name the file, or the folder in which it is a zone. */
static bool is_read_by_provider(cli_args *args, const char *spec, const char *path)
{
    const char *folder = dirname(cli_copy(args, path));
    const char *name = basename(cli_copy(args, path));
    const char *extension = strrchr(name, '.');
    bool in_folder = false;
    bool is_zone = extension && strcmp(extension, ".zone") == 0;
    char *rest = cli_copy(args, spec);
    for (const char *word; (word = strsep(&rest, ",=:"));) {
        if (is_same_file(word, path))
            return true;
        in_folder |= is_same_file(word, folder);
        is_zone |= strcmp(word, name) == 0;
    }
    return in_folder && is_zone;
}

bool cli_check_output_file(cli *call, const char *flag)
{
    cli_args *args = &call->args;
    const char *path = cli_value(args, flag);
    struct stat file;
    if (!path || stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return true;
    for (const char *const *name = CLI_WORDS("file", "config", "state", "kubeconfig", "provider");
         *name; name++) {
        for (const char *const *input = cli_values(args, *name); *input; input++) {
            if ((strcmp(*name, "provider") == 0 ? is_read_by_provider : is_input)(args, *input,
                                                                                  path)) {
                cli_usage_error(args->command, "--%s would replace %s, which is an input (--%s)",
                                flag, path, *name);
                return false;
            }
        }
    }
    return true;
}
