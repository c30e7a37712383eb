#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <crt_externs.h>
#include <sys/acl.h>
#else
#include <sys/xattr.h>
#endif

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
#ifndef __APPLE__
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    int failure = pthread_cond_init(cond, &attributes);
    pthread_condattr_destroy(&attributes);
    return failure ? cdns_no_memory(err) : CLOUDDNS_OK;
}

void cdns_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex, uint64_t milliseconds)
{
#ifdef __APPLE__
    struct timespec span = {(time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000};
    pthread_cond_timedwait_relative_np(cond, mutex, &span);
#else
    struct timespec until = {0};
    clock_gettime(CLOCK_MONOTONIC, &until);
    long nanoseconds = until.tv_nsec + (long)(milliseconds % 1000) * 1000000;
    until.tv_sec += (time_t)(milliseconds / 1000) + nanoseconds / 1000000000;
    until.tv_nsec = nanoseconds % 1000000000;
    pthread_cond_timedwait(cond, mutex, &until);
#endif
}

bool cdns_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, (size_t)8 << 20);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

const char *cdns_memrchr(const char *bytes, char byte, size_t length)
{
#ifdef __APPLE__
    while (length--)
        if (bytes[length] == byte)
            return bytes + length;
    return NULL;
#else
    return memrchr(bytes, byte, length);
#endif
}

int64_t cdns_file_change_time(const struct stat *file)
{
#ifdef __APPLE__
    struct timespec changed = file->st_ctimespec;
#else
    struct timespec changed = file->st_ctim;
#endif
    return (int64_t)changed.tv_sec * 1000000000 + changed.tv_nsec;
}

#ifdef __APPLE__
bool cdns_copy_acl(int from, int to)
{
    acl_t acl = acl_get_fd_np(from, ACL_TYPE_EXTENDED);
    if (!acl)
        return errno != ENOMEM;
    bool copied = acl_set_fd_np(to, acl, ACL_TYPE_EXTENDED) == 0;
    acl_free(acl);
    return copied;
}
#else
static bool copy_attribute(int from, int to, const char *name)
{
    char value[4096];
    ssize_t length = fgetxattr(from, name, value, sizeof value);
    if (length < 0)
        return errno != ERANGE;
    return fsetxattr(to, name, value, (size_t)length, 0) == 0;
}

bool cdns_copy_acl(int from, int to)
{
    if (!copy_attribute(from, to, "system.posix_acl_access"))
        return false;
    /* A confined process may not set a label, and then gets its folder's. */
    (void)copy_attribute(from, to, "security.selinux");
    return true;
}
#endif

const char *cdns_system_ca_file(const char *usual)
{
    const char *files[] = {
        getenv("SSL_CERT_FILE"),
        usual,
        "/etc/ssl/certs/ca-certificates.crt",                /* Debian, Ubuntu, Alpine, Arch */
        "/etc/pki/tls/certs/ca-bundle.crt",                  /* Red Hat, Amazon Linux */
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* Fedora */
        "/etc/ssl/ca-bundle.pem",                            /* SUSE */
        "/etc/ssl/cert.pem",                                 /* macOS */
    };
    /* Without a usual file, the TLS library finds the system's certificates by itself. */
    size_t count = usual ? CDNS_COUNT(files) : 1;
    for (size_t i = 0; i < count; i++)
        if (files[i] && access(files[i], R_OK) == 0)
            return files[i];
    return NULL;
}

char **cdns_environ(void)
{
#ifdef __APPLE__
    return *_NSGetEnviron();
#else
    return environ;
#endif
}

int cdns_pipe(int ends[2])
{
#ifdef __APPLE__
    if (pipe(ends) != 0)
        return -1;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return 0;
#else
    return pipe2(ends, O_CLOEXEC);
#endif
}

int cdns_socket(int family, int type)
{
#ifdef __APPLE__
    int descriptor = socket(family, type, 0);
    if (descriptor >= 0) {
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
        fcntl(descriptor, F_SETFL, O_NONBLOCK);
        setsockopt(descriptor, SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int));
    }
    return descriptor;
#else
    return socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
#endif
}

ssize_t cdns_send(int socket, const void *bytes, size_t length)
{
    return send(socket, bytes, length, MSG_NOSIGNAL);
}

#ifdef __APPLE__
/* libcurl sets SO_NOSIGPIPE on its sockets there, so no signal is raised. */
void cdns_block_sigpipe(cdns_sigpipe_guard *guard)
{
    *guard = (cdns_sigpipe_guard){0};
}

void cdns_unblock_sigpipe(const cdns_sigpipe_guard *guard)
{
    (void)guard;
}
#else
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
#endif
