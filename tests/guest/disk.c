#include "disk.h"

#include <errno.h>
#include <signal.h>
#include <sys/types.h>

enum {
    SHORT = 256 /* while a fault is due, so that it can strike in the middle of a file */
};

static size_t made;
static size_t failing;
static bool keeps_failing;
static bool fatal;

static bool fails(int cause)
{
    if (!failing || ++made < failing || (made > failing && !keeps_failing))
        return false;
    if (fatal)
        raise(SIGKILL);
    errno = cause;
    return true;
}

static size_t shorten(size_t length)
{
    return failing && length > SHORT ? SHORT : length;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): --wrap sets the names. */
#define WRAP(result, name, parameters, body)                                                       \
    result __real_##name parameters;                                                               \
    result __wrap_##name parameters;                                                               \
    result __wrap_##name parameters                                                                \
    {                                                                                              \
        return body;                                                                               \
    }

WRAP(ssize_t, read, (int file, void *bytes, size_t length),
     fails(EIO) ? -1 : __real_read(file, bytes, shorten(length)))
WRAP(ssize_t, write, (int file, const void *bytes, size_t length),
     fails(ENOSPC) ? -1 : __real_write(file, bytes, shorten(length)))
WRAP(int, fsync, (int file), fails(ENOSPC) ? -1 : __real_fsync(file))
WRAP(int, fchmod, (int file, mode_t mode), fails(EIO) ? -1 : __real_fchmod(file, mode))
WRAP(int, flock, (int file, int how), fails(ENOLCK) ? -1 : __real_flock(file, how))
WRAP(int, rename, (const char *from, const char *to), fails(ENOSPC) ? -1 : __real_rename(from, to))
/* A descriptor is gone even when closing it fails. */
WRAP(int, close, (int file), __real_close(file) || fails(EDQUOT) ? -1 : 0)
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

void disk_fail_at(size_t number, bool lasting)
{
    made = 0;
    failing = number;
    keeps_failing = lasting;
}

void disk_die_at(size_t number)
{
    disk_fail_at(number, false);
    fatal = true;
}

bool disk_restore(void)
{
    bool reached = failing && made >= failing;
    failing = 0;
    return reached;
}
