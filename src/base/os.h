/* Everything that differs between operating systems and C libraries. */
#ifndef CDNS_BASE_OS_H
#define CDNS_BASE_OS_H

#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/types.h>
#ifdef __APPLE__
#include <xlocale.h> /* older releases declare uselocale() only here */
#endif

#include "base/error.h"

enum {
    CDNS_ERRNO_SIZE = 128
};

/* The text for an errno value. It may be written to `buffer`. */
const char *cdns_errno_text(int number, char buffer[CDNS_ERRNO_SIZE]);

/* At most 256 random bytes. If the system gives none, they are zero and the result is an error.
 * That is good enough for jitter or a hash seed, but never for an id that must be unique. */
clouddns_status cdns_random(void *out, size_t length, clouddns_error **err);

/* A condition variable whose timed waits ignore changes of the wall clock. */
clouddns_status cdns_cond_init(pthread_cond_t *cond, clouddns_error **err);
void cdns_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex, uint64_t milliseconds);

/* Starts a thread with a stack of 8 MiB, as is usual with glibc. musl's default of 128 KiB is too
 * small for a provider that is written in Python. */
bool cdns_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* The last `byte` among `length` bytes, or NULL. */
const char *cdns_memrchr(const char *bytes, char byte, size_t length);

/* When a file's content or metadata last changed, in nanoseconds. */
int64_t cdns_file_change_time(const struct stat *file);

/* Copies a file's access control list and, where allowed, its security label. False sets errno. */
bool cdns_copy_acl(int from, int to);

/* The file of trusted CA certificates: SSL_CERT_FILE, or `usual`, or that of another Linux
 * distribution, whichever can be read first. NULL if there is none. */
const char *cdns_system_ca_file(const char *usual);

/* The process's environment variables, as "NAME=value". */
char **cdns_environ(void);

/* Like pipe(), socket() and send(). Child processes inherit none of the descriptors, the socket
 * does not block, and sending raises no SIGPIPE. */
int cdns_pipe(int ends[2]);
int cdns_socket(int family, int type);
ssize_t cdns_send(int socket, const void *bytes, size_t length);

/* A library that writes to a closed connection raises SIGPIPE, which would end a host that does
 * not ignore it. Between these two calls, this thread's SIGPIPE is discarded. */
typedef struct {
    sigset_t mask_before;
    bool was_pending;
} cdns_sigpipe_guard;

void cdns_block_sigpipe(cdns_sigpipe_guard *guard);
void cdns_unblock_sigpipe(const cdns_sigpipe_guard *guard);

#endif
