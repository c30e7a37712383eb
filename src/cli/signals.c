#include <signal.h>
#include <stdatomic.h>

#include "cli.h"

static _Atomic(clouddns_context *) target;
static atomic_int received;

/* NOLINTBEGIN(bugprone-signal-handler): both calls are documented as safe here. */
static void on_signal(int number)
{
    int earlier = received++;
    if (earlier == 0) {
        clouddns_context_stop(target);
    } else if (earlier == 1) {
        clouddns_context_cancel(target);
    } else {
        signal(number, SIG_DFL);
        raise(number);
    }
}
/* NOLINTEND(bugprone-signal-handler) */

void cli_catch_signals(clouddns_context *context)
{
    struct sigaction action = {.sa_handler = context ? on_signal : SIG_DFL, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    target = context;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool cli_was_signalled(void)
{
    return received > 0;
}
