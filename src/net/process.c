#include "net/process.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/crypto.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/list.h"
#include "base/os.h"
#include "base/text.h"

enum {
    OUTPUT_LIMIT = 1 << 20,
    TIME_LIMIT_MS = 5 * 60 * 1000,
};

/* The last of several values wins. */
static void put_variable(cdns_list *variables, const char *variable)
{
    size_t prefix = strcspn(variable, "=") + 1;
    for (size_t i = 0; i < variables->count; i++) {
        if (strncmp(variables->items[i], variable, prefix) == 0) {
            variables->items[i] = (void *)variable;
            return;
        }
    }
    cdns_list_push(variables, variable);
}

/* Returns 0 or an errno value. */
static int spawn(const char *const *argv, const cdns_list *variables, int output, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    failure = posix_spawnattr_init(&attributes);
    if (!failure) {
        sigset_t signals;
        sigemptyset(&signals);
        posix_spawnattr_setsigmask(&attributes, &signals);
        sigaddset(&signals, SIGPIPE);
        posix_spawnattr_setsigdefault(&attributes, &signals);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
        failure = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
        if (!failure)
            failure =
                posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        if (!failure)
            failure = posix_spawnp(child, argv[0], &actions, &attributes, (char *const *)argv,
                                   (char *const *)cdns_list_strings(variables));
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* Reads one chunk within `wait_ms`, and sets *input to -1 at end of file. False if no data came. */
static bool read_some(int *input, int wait_ms, cdns_buf *out)
{
    struct pollfd watched = {.fd = *input, .events = POLLIN};
    if (poll(&watched, 1, wait_ms) <= 0)
        return false;
    char chunk[4096];
    ssize_t length = read(*input, chunk, sizeof chunk);
    if (length > 0)
        cdns_buf_add_bytes(out, chunk, (size_t)length);
    else if (length == 0 || errno != EINTR)
        *input = -1;
    OPENSSL_cleanse(chunk, sizeof chunk);
    return length > 0;
}

static clouddns_status collect_output(const clouddns_context *context, const char *name,
                                      pid_t child, int input, cdns_buf *out, clouddns_error **err)
{
    clouddns_status status = CLOUDDNS_OK;
    int wait_status = 0;
    bool ended = false;
    /* Wait for the process, not for the end of the pipe: a child of it may keep the pipe open. */
    for (uint64_t start = cdns_now(); !status;) {
        bool got = read_some(&input, ended ? 0 : input < 0 ? 1 : CDNS_POLL_MS, out);
        if (ended && !got)
            break;
        /* ECHILD: the host ignores SIGCHLD or has reaped it, so only the output shows whether it
         * succeeded. */
        pid_t found = ended ? child : waitpid(child, &wait_status, WNOHANG);
        ended = found == child || (found < 0 && errno == ECHILD);
        status = out->failed ? cdns_no_memory(err) : clouddns_context_check(context, err);
        if (!status && out->length > OUTPUT_LIMIT)
            status = cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "%s printed more than 1 MiB", name);
        if (!status && cdns_now() - start > TIME_LIMIT_MS)
            status = cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "%s ran for over 5 minutes", name);
    }
    if (!ended) {
        kill(child, SIGKILL);
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    if (!status && WIFSIGNALED(wait_status))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "%s was ended by signal %d", name,
                         WTERMSIG(wait_status));
    if (!status && WEXITSTATUS(wait_status))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "%s failed with exit status %d", name,
                         WEXITSTATUS(wait_status));
    return status;
}

clouddns_status cdns_process_run(const clouddns_context *context, const char *const *argv,
                                 const char *const *extra_environment, cdns_buf *out,
                                 clouddns_error **err)
{
    return cdns_process_run_with_hint(context, argv, extra_environment, NULL, out, err);
}

clouddns_status cdns_process_run_with_hint(const clouddns_context *context, const char *const *argv,
                                           const char *const *extra_environment,
                                           const char *install_hint, cdns_buf *out,
                                           clouddns_error **err)
{
    if (!argv[0] || !*argv[0])
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "the command to run is empty");
    cdns_list variables = {0};
    for (char **variable = cdns_environ(); variable && *variable; variable++)
        cdns_list_push(&variables, *variable);
    for (; extra_environment && *extra_environment; extra_environment++)
        put_variable(&variables, *extra_environment);
    int pipe_fds[2] = {-1, -1};
    pid_t child = 0;
    int failure = variables.failed ? ENOMEM : cdns_pipe(pipe_fds) ? errno : 0;
    if (!failure) {
        failure = spawn(argv, &variables, pipe_fds[1], &child);
        close(pipe_fds[1]);
    }
    cdns_list_free(&variables);
    char reason[CDNS_ERRNO_SIZE];
    clouddns_status status;
    if (failure == ENOMEM)
        status = cdns_no_memory(err);
    else if (failure == ENOENT && install_hint)
        status = cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "%s is not installed: %s", argv[0],
                           install_hint);
    else if (failure)
        status = cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "cannot run %s: %s", argv[0],
                           cdns_errno_text(failure, reason));
    else
        status = collect_output(context, argv[0], child, pipe_fds[0], out, err);
    if (pipe_fds[0] >= 0)
        close(pipe_fds[0]);
    return status;
}
