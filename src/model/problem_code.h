/* The problem codes that the library itself reports. doc/problems.md explains each. */
#ifndef CDNS_MODEL_PROBLEM_CODE_H
#define CDNS_MODEL_PROBLEM_CODE_H

#include <stdbool.h>

typedef enum {
    CDNS_CODE_OTHER, /* a warning about the input, which brings its own code as text */
    CDNS_CODE_INVALID,
    CDNS_CODE_NO_ZONE,
    CDNS_CODE_AMBIGUOUS_ZONE,
    CDNS_CODE_NOT_OWNED,
    CDNS_CODE_CONFLICT,
    CDNS_CODE_LOOKUP_FAILED,
    CDNS_CODE_SOURCE_FAILED,
    CDNS_CODE_ZONE_FAILED,
    CDNS_CODE_CYCLE_FAILED,
    CDNS_CODE_MASS_DELETE,
    CDNS_CODE_REJECTED,
    CDNS_CODE_INCOMPLETE,
    CDNS_CODE_NO_NODES,
    CDNS_CODE_STEP_FAILED,
    CDNS_CODE_PRIVATE_ADDRESS,
    CDNS_CODE_MIXED_TARGETS,
    CDNS_CODE_BUCKET_ALIAS,
    CDNS_CODE_UNSUPPORTED_ANNOTATION,
    CDNS_CODE_DRIFT,
    CDNS_CODE_MODIFIED,
    CDNS_CODE_HELD,
    CDNS_CODE_OWNER_CLASH,
    CDNS_CODE_TOO_MANY_VALUES,
    CDNS_CODE_ZONE_QUOTA,
    CDNS_CODE_UNVERIFIED,
    CDNS_CODE_MISSING_PORT,
    CDNS_CODE_STRANDED,
    CDNS_CODE_NO_SUBNET,
    CDNS_CODE_PENDING,
    CDNS_CODE_GOSSIP,
    CDNS_CODE_SKIPPED,
    CDNS_CODE_SHARED_TTL,
    CDNS_CODE_TWIN_ZONE,
    CDNS_CODE_UNTAGGED_SUBNET,
    CDNS_CODE_COUNT,
} cdns_problem_code;

const char *cdns_problem_code_name(cdns_problem_code code);

/* Whether its messages quote a server or count names, so that one problem has many wordings. */
bool cdns_problem_code_message_varies(cdns_problem_code code);

bool cdns_problem_code_is_retryable(cdns_problem_code code);

/* Returns CDNS_CODE_OTHER for an unknown text. */
cdns_problem_code cdns_problem_code_parse(const char *text);

#endif
