/* What the checks share. A helper that returns false has recorded why. */
#ifndef CLOUDDNS_CONFORMANCE_TRIAL_H
#define CLOUDDNS_CONFORMANCE_TRIAL_H

#include "conformance.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    TRIAL_TEXT_SIZE = 1024
};

typedef struct {
    clouddns_provider *provider;
    const clouddns_zone *zone;
    char owner[32]; /* also the label below which all names are */
    char name[TRIAL_TEXT_SIZE];
    char failure[TRIAL_TEXT_SIZE];
    const char *skipped;
    clouddns_error *error;

    clouddns_records *seen;    /* the last reading of the zone */
    clouddns_records *deletes; /* the next batch */
    clouddns_records *creates;
    clouddns_endpoints *wanted; /* the next sync's input */
    clouddns_plan *plan;        /* the last sync's report */
    clouddns_sync *sync;
} trial;

typedef struct {
    const char *promise;
    bool (*holds)(trial *t);
} trial_check;

/* Each ends with a zeroed entry. */
extern const trial_check batch_checks[];
extern const trial_check sync_checks[];

/* The whole name for a label; valid until the next call. */
const char *trial_name(trial *t, const char *label);

/* Records the first failure. Returns `holds`. */
bool trial_expect(trial *t, bool holds, const char *what);
bool trial_status(trial *t, clouddns_status got, clouddns_status wanted, const char *what);

/* Adds a set to t->deletes or t->creates. */
bool trial_add(trial *t, clouddns_records **side, const char *label, const char *type, uint32_t ttl,
               const char *const *values);
bool trial_add_copy(trial *t, clouddns_records **side, const clouddns_record *record);

/* Sends the batch, and empties it. */
clouddns_status trial_send(trial *t, clouddns_context *context);
bool trial_write(trial *t, clouddns_status wanted);

bool trial_read(trial *t);

/* From the last reading; NULL if it is not there. */
const clouddns_record *trial_find(trial *t, const char *label, const char *type);

/* Reads the zone. The set has exactly these targets, or for NULL is absent. */
bool trial_holds(trial *t, const char *label, const char *type, const char *const *targets);

/* Whether a record is one of the trial's names, or their marker. */
bool trial_owns(const trial *t, const clouddns_record *record);

#endif
