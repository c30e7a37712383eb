/* Groups of flags that commands share, and the library objects made from them. A failure is left
 * in `call->error`. */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include "cli.h"

/* flags_source.c */
extern const cli_group cli_source_flags;
extern const cli_group cli_filter_flags;
extern const cli_group cli_object_flags;
extern const cli_group cli_record_flags;
extern const cli_group cli_cluster_flags;
clouddns_status cli_open_source(cli *call, clouddns_source **out);

/* Whether the flags name a file or a cluster. */
bool cli_has_input(cli *call);

/* Opens the source, and reads it once. */
clouddns_status cli_read_endpoints(cli *call, clouddns_endpoints **out);

/* flags_sync.c */
extern const cli_group cli_provider_flags;
extern const cli_group cli_zone_flags;
extern const cli_group cli_ownership_flags;
extern const cli_group cli_guard_flags;
extern const cli_group cli_cycle_flags; /* for commands that sync again and again */

/* All that a command needs to plan or apply. */
#define CLI_SYNC_GROUPS                                                                            \
    &cli_source_flags, &cli_cluster_flags, &cli_filter_flags, &cli_object_flags,                   \
        &cli_record_flags, &cli_provider_flags, &cli_zone_flags, &cli_ownership_flags,             \
        &cli_guard_flags

/* Opens each --provider and --lookup. `owner` is the default for --owner; with NULL
 * that flag is required. */
clouddns_status cli_open_sync(cli *call, const char *owner, clouddns_sync **out);

/* The same, but the providers go into `kept`, a zeroed array, for the caller to free. */
clouddns_status cli_open_sync_keeping(cli *call, const char *owner, clouddns_provider **kept,
                                      clouddns_sync **out);

/* Opens the sync object and reads the endpoints. Free both, also after a failure. */
clouddns_status cli_prepare_sync(cli *call, clouddns_sync **sync, clouddns_endpoints **endpoints);

/* The same for a command that only reads. Without an input, *endpoints is NULL and --owner may be
 * left out. */
clouddns_status cli_prepare_inspection(cli *call, clouddns_sync **sync,
                                       clouddns_endpoints **endpoints);

/* clouddns_sync_plan or clouddns_sync_apply. */
typedef clouddns_status cli_sync_step(clouddns_sync *sync, clouddns_context *context,
                                      const clouddns_endpoints *endpoints, clouddns_plan **out,
                                      clouddns_error **err);

/* Prepares, takes the step and reports it. Returns the exit status; free *plan. */
int cli_sync_once(cli *call, cli_sync_step *step, clouddns_plan **plan);

/* saved.c */
bool cli_save_plan(cli *call, const clouddns_plan *plan, const char *path);

/* Returns the exit status. */
int cli_apply_saved_plan(cli *call, const char *path);

/* undo.c. Both do nothing without --save-undo, and say why they fail. `report` may be NULL. */
bool cli_can_save_undo(cli *call);
bool cli_save_undo(cli *call, const clouddns_sync *sync, const clouddns_plan *report);

#endif
