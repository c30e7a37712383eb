/* What the fuzz targets share. Each defines fuzz_one(); libFuzzer or replay.c has main(). */
#ifndef CDNS_TESTS_FUZZ_H
#define CDNS_TESTS_FUZZ_H

#include <clouddns/clouddns.h>

#include "base/buf.h"

/* `text` ends in NUL, may hold others, and may be written to. */
void fuzz_one(char *text, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* What one input led to. */
typedef struct {
    uint64_t digest; /* of every status and result */
    unsigned successes;
    unsigned failures;
    bool ran_out; /* some call said that memory had */
    bool verbose; /* print the results */
} fuzz_outcome;

extern fuzz_outcome fuzz_seen;

/* Pass `&fuzz_error` as the last argument of the call inside fuzz_ok(). */
extern clouddns_error *fuzz_error;

/* Notes a status, checks that a failure has a printable cause, and frees that. */
bool fuzz_ok(clouddns_status status);

/* These note a result. A text may be NULL. */
void fuzz_note(const char *text);
void fuzz_note_records(const clouddns_records *records);
void fuzz_note_endpoints(const clouddns_endpoints *endpoints);

/* Also checks that the plan renders as valid JSON, and as text without control characters. */
void fuzz_note_plan(const clouddns_plan *plan);
void fuzz_check_output(const char *text, clouddns_format format);

/* Applies, and checks that the next plan is empty, also for a sync object that starts cold. */
void fuzz_converge(clouddns_provider *provider, const char *const *settings,
                   const clouddns_endpoints *endpoints);

/* One cycle against a scripted cloud, in which an alias or a lookup leads to `reference`. */
void fuzz_sync_once(const char *spec, const char *const *settings, const char *reference);

/* Notes what the steps are, and how they ended. */
void fuzz_note_steps(const clouddns_steps *steps);

/* Takes lines off *text up to an empty one, as a NULL-terminated list of at most `size` - 1. */
void fuzz_take_settings(char **text, const char **settings, size_t size);

#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Nothing is required of results once memory has run out. */
#define REQUIRE(condition)                                                                         \
    ((condition) || fuzz_seen.ran_out ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))

_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

#endif
