#include "commands.h"
#include "flags.h"
#include "listener.h"

static void on_cycle(void *self, const clouddns_plan *plan)
{
    cli *call = self;
    char *text;
    if (cli_switch(&call->args, "once") &&
        clouddns_plan_render(plan, call->format, &text, &call->error) == CLOUDDNS_OK)
        cli_print_owned(text);
}

static void on_appeared(void *self, const clouddns_problem *problem)
{
    (void)self;
    cli_log_problem(problem);
}

static void on_cleared(void *self, const clouddns_problem *problem)
{
    (void)self;
    cli_log_cleared(problem);
}

static clouddns_status open_controller(cli *call, clouddns_controller **out)
{
    static const clouddns_controller_ops listener = {
        .size = sizeof listener, .cycle = on_cycle, .appeared = on_appeared, .cleared = on_cleared};
    cli_args *args = &call->args;
    const char *interval = cli_value(args, "interval");
    const char **settings = cli_alloc(args, (args->count + 3) * sizeof *settings);
    size_t count = 0;
    for (const char *const *given = cli_settings(args, "controller"); *given; given++)
        settings[count++] = *given;
    if (cli_switch(args, "as-external-dns"))
        settings[count++] = "external_dns_metrics=true";
    settings[count] = interval ? cli_setting(args, "interval", interval) : NULL;
    return clouddns_controller_new(settings, &listener, call, out, &call->error);
}

static int control(cli *call, clouddns_source *source, clouddns_sync *sync,
                   clouddns_provider *const *providers)
{
    clouddns_controller *controller;
    clouddns_status status = open_controller(call, &controller);
    cli_listener listener = {controller, providers};
    const char *address = cli_value(&call->args, "listen");
    if (status == CLOUDDNS_OK && address)
        status = cli_listener_start(&listener, address, &call->error);
    if (status == CLOUDDNS_OK)
        status = clouddns_controller_run(controller, call->context, source, sync, &call->error);
    cli_listener_stop(&listener);
    bool found_errors =
        cli_switch(&call->args, "once") && clouddns_controller_has_errors(controller);
    clouddns_controller_free(controller);
    return status == CLOUDDNS_OK && found_errors ? CLI_EXIT_PROBLEMS : cli_exit_status(status);
}

static int run(cli *call)
{
    clouddns_provider **providers =
        cli_alloc(&call->args, (call->args.count + 1) * sizeof *providers);
    clouddns_source *source = NULL;
    clouddns_sync *sync;
    clouddns_status status = cli_open_sync_keeping(call, NULL, providers, &sync);
    if (status == CLOUDDNS_OK)
        status = cli_open_source(call, &source);
    int exit_status =
        status == CLOUDDNS_OK ? control(call, source, sync, providers) : cli_exit_status(status);
    clouddns_source_free(source);
    clouddns_sync_free(sync);
    for (; *providers; providers++)
        clouddns_provider_free(*providers);
    return exit_status;
}

const cli_group cli_run_flags = {
    "Run", "controller",
    CLI_FLAGS(
        {"once", NULL, "once", "Run one cycle, print its result, and exit as apply does."},
        {"dry-run", NULL, "dry_run", "Log what would change, and write nothing."},
        {"timed-only", NULL, "timed_only", "Sync only at each interval, not on each change."},
        {"listen", "ADDRESS:PORT", NULL, "Serve /healthz, /readyz and /metrics here."},
        {"stuck-after", "DURATION", "stuck_after",
         "Fail /healthz when the loop or a watch has been stuck for this long; default 5m."},
        {"emit-events", NULL, "emit_events",
         "Create an Event on an object when its names are published or have a problem."},
        {"write-status", NULL, "write_status", "Set status.observedGeneration of DNSEndpoints."},
        {"undo-folder", "FOLDER", "undo_folder",
         "Save a plan here that undoes each cycle that wrote."},
        {"undo-max-bytes", "N", "undo_max_bytes",
         "Delete the oldest of those plans to keep this size; default 16777216."})};

const cli_command cli_run_command = {
    .name = "run",
    .summary = "Keep the zones in sync with a cluster or with files",
    .usage = "[--kubernetes] [-f FILE...] --provider SPEC --owner ID [--interval 60s]",
    .details = "Syncs on each change of the input, and looks for outside changes at each interval. "
               "A problem is logged when it appears and when it clears. While a source cannot be "
               "read, nothing is removed. SIGTERM lets the write in flight finish, and exits 0.",
    .examples =
        CLI_EXAMPLES({"Follow a cluster",
                      "run --kubernetes --provider route53 --owner my-cluster --listen :7979"},
                     {"See what it would do with a folder of files",
                      "run -f dns/ --provider zonefile:dir=zones --owner me --dry-run"}),
    .groups = CLI_GROUPS(&cli_run_flags, &cli_cycle_flags, CLI_SYNC_GROUPS),
    .is_service = true,
    .run = run,
};
