/* A sync object for the owner "me", on the memory provider with the zone example.com. */
#ifndef CDNS_TESTS_SYNC_FIXTURE_H
#define CDNS_TESTS_SYNC_FIXTURE_H

#include <clouddns/clouddns.h>

#include "support.h"

extern clouddns_provider *provider;
extern clouddns_zones *zones;
extern clouddns_sync *syncer;
extern clouddns_endpoints *wanted;

void open_all(void);
void close_all(void);
void restart(const char *const *settings);

typedef clouddns_status batch_writer(void *self, clouddns_context *context, clouddns_batch *batch,
                                     clouddns_error **err);
batch_writer write_batch;

/* The same zone through a provider that has no change log. It lists only the whole zone, in
 * one page, unless `capabilities` has read_name or page_size. */
void restart_on_plain_provider(batch_writer *write, const char *const *capabilities,
                               const char *const *settings);

/* `setting` may be NULL. */
void want(const char *label, const char *target, const char *setting);
void want_with(const char *label, const char *target, const char *const *settings);
void want_many(const char *prefix, unsigned count);

/* Returns text such as "+www A;no-zone;". It frees the plan, and empties what is wanted. */
const char *tell(clouddns_plan *plan);

/* With NULL, a whole sync. They return what tell() does. */
const char *apply(const char *source);
const char *apply_by_saved_plan(const char *source);

void by_hand(bool deletes, const char *label, const char *type, const char *value);
void add_by_hand(const char *label, const char *type, const char *const *values);
void delete_markers_by_hand(void);

/* The targets at the names that start with `prefix`, each followed by ";". */
const char *live(const char *prefix);

size_t count_of(const char *text, char c);

#endif
