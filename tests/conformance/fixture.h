/* What the checks share. A helper that returns false has recorded why. */
#ifndef CLOUDDNS_CONFORMANCE_FIXTURE_H
#define CLOUDDNS_CONFORMANCE_FIXTURE_H

#include "conformance.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    FIXTURE_TEXT_SIZE = 1024
};

typedef struct {
    clouddns_provider *provider;
    const clouddns_zone *zone;
    char owner[32]; /* also the label below which all names are */
    char name[FIXTURE_TEXT_SIZE];
    char failure[FIXTURE_TEXT_SIZE];
    const char *skipped;
    clouddns_error *error;

    clouddns_records *seen;    /* the last reading of the zone */
    clouddns_records *deletes; /* the next batch */
    clouddns_records *creates;
    clouddns_endpoints *wanted; /* the next sync's input */
    clouddns_plan *plan;        /* the last sync's report */
    clouddns_sync *sync;
} fixture;

typedef struct {
    const char *description;
    bool (*holds)(fixture *t);
} test_case;

/* Each ends with a zeroed entry. */
extern const test_case batch_checks[];
extern const test_case atomicity_checks[];
extern const test_case sync_checks[];

/* The whole name for a label; valid until the next call. */
const char *fixture_name(fixture *t, const char *label);

/* Records the first failure. Returns `holds`. */
bool fixture_expect(fixture *t, bool holds, const char *what);
bool fixture_status(fixture *t, clouddns_status got, clouddns_status wanted, const char *what);

/* Adds a set to t->deletes or t->creates. */
bool fixture_add(fixture *t, clouddns_records **side, const char *label, const char *type,
                 uint32_t ttl, const char *const *values);
bool fixture_add_copy(fixture *t, clouddns_records **side, const clouddns_record *record);

/* Sends the batch, and empties it. */
clouddns_status fixture_send(fixture *t, clouddns_context *context);
bool fixture_write(fixture *t, clouddns_status wanted);

bool fixture_read(fixture *t);

/* From the last reading; NULL if it is not there. */
const clouddns_record *fixture_find(fixture *t, const char *label, const char *type);

/* Reads the zone. The set has exactly these targets, or for NULL is absent. */
bool fixture_holds(fixture *t, const char *label, const char *type, const char *const *targets);

/* Whether a record is one of the fixture's names, or their marker. */
bool fixture_owns(const fixture *t, const clouddns_record *record);

#endif
