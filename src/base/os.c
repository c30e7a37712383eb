#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

const char *cdns_errno_text(int number, char buffer[CDNS_ERRNO_SIZE])
{
#ifdef __GLIBC__
    return strerror_r(number, buffer, CDNS_ERRNO_SIZE);
#else
    return strerror_r(number, buffer, CDNS_ERRNO_SIZE) == 0 ? buffer : "unknown error";
#endif
}

clouddns_status cdns_random(void *out, size_t length, clouddns_error **err)
{
    if (getentropy(out, length) == 0)
        return CLOUDDNS_OK;
    char reason[CDNS_ERRNO_SIZE];
    memset(out, 0, length);
    return cdns_fail(err, CLOUDDNS_ERR_IO, "the system gives no random bytes: getentropy: %s",
                     cdns_errno_text(errno, reason));
}

clouddns_status cdns_cond_init(pthread_cond_t *cond, clouddns_error **err)
{
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0)
        return cdns_no_memory(err);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    int failure = pthread_cond_init(cond, &attributes);
    pthread_condattr_destroy(&attributes);
    return failure ? cdns_no_memory(err) : CLOUDDNS_OK;
}

void cdns_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex, uint64_t milliseconds)
{
    struct timespec until = {0};
    clock_gettime(CLOCK_MONOTONIC, &until);
    long nanoseconds = until.tv_nsec + (long)(milliseconds % 1000) * 1000000;
    until.tv_sec += (time_t)(milliseconds / 1000) + nanoseconds / 1000000000;
    until.tv_nsec = nanoseconds % 1000000000;
    pthread_cond_timedwait(cond, mutex, &until);
}

const char *cdns_memrchr(const char *bytes, char byte, size_t length)
{
    return memrchr(bytes, byte, length);
}

int64_t cdns_file_change_time(const struct stat *file)
{
    return (int64_t)file->st_ctim.tv_sec * 1000000000 + file->st_ctim.tv_nsec;
}

char **cdns_environ(void)
{
    return environ;
}

int cdns_pipe(int ends[2])
{
    return pipe2(ends, O_CLOEXEC);
}

int cdns_socket(int family, int type)
{
    return socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

ssize_t cdns_send(int socket, const void *bytes, size_t length)
{
    return send(socket, bytes, length, MSG_NOSIGNAL);
}

static sigset_t only_sigpipe(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    return set;
}

void cdns_block_sigpipe(cdns_sigpipe_guard *guard)
{
    sigset_t set = only_sigpipe();
    pthread_sigmask(SIG_BLOCK, &set, &guard->mask_before);
    guard->was_pending = sigpending(&set) == 0 && sigismember(&set, SIGPIPE) == 1;
}

void cdns_unblock_sigpipe(const cdns_sigpipe_guard *guard)
{
    const sigset_t set = only_sigpipe();
    const struct timespec at_once = {0};
    while (!guard->was_pending && sigtimedwait(&set, NULL, &at_once) < 0 && errno == EINTR)
        continue;
    pthread_sigmask(SIG_SETMASK, &guard->mask_before, NULL);
}
