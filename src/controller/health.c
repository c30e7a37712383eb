#include "controller/health.h"

#include "controller/controller.h"

/* What is logged during a pause must not shorten the pause. */
static void note_activity(cdns_health *health)
{
    uint64_t stuck_at = cdns_now() + health->stuck_after_ms;
    if (stuck_at > health->loop_stuck_at)
        health->loop_stuck_at = stuck_at;
}

static void on_log(void *self, clouddns_level level, const char *message)
{
    (void)level;
    (void)message;
    note_activity(self);
}

static void on_progress(void *self, const char *task, uint64_t done, uint64_t total)
{
    (void)task;
    (void)done;
    (void)total;
    note_activity(self);
}

void cdns_health_begin(cdns_health *health, const clouddns_context *parent,
                       clouddns_context *context)
{
    cdns_context_child(context, parent);
    context->observer =
        (clouddns_observer_ops){sizeof context->observer, .log = on_log, .progress = on_progress};
    context->self = health;
}

void cdns_health_beat(cdns_health *health, uint64_t idle_ms)
{
    health->loop_stuck_at = cdns_now() + idle_ms + health->stuck_after_ms;
}

void cdns_health_note_watches(cdns_health *health, bool stalled)
{
    if (!stalled || !health->watch_stuck_at)
        health->watch_stuck_at = stalled ? cdns_now() + health->stuck_after_ms : 0;
}

void cdns_health_end(cdns_health *health)
{
    health->loop_stuck_at = health->watch_stuck_at = 0;
}

static bool has_passed(uint64_t moment)
{
    return moment && cdns_now() > moment;
}

const char *clouddns_controller_stuck_reason(const clouddns_controller *controller)
{
    if (controller && has_passed(controller->health.loop_stuck_at))
        return "the loop makes no progress";
    if (controller && has_passed(controller->health.watch_stuck_at))
        return "the Kubernetes API server does not answer a watch";
    return NULL;
}
