#include "model/problem_code.h"

#include "base/text.h"

static const struct {
    const char *name;
    bool retryable; /* unless the problem's cause says otherwise */
    bool message_varies;
} codes[CDNS_CODE_COUNT] = {
    [CDNS_CODE_OTHER] = {""},
    [CDNS_CODE_INVALID] = {"invalid"},
    [CDNS_CODE_NO_ZONE] = {"no-zone"},
    [CDNS_CODE_AMBIGUOUS_ZONE] = {"ambiguous-zone"},
    [CDNS_CODE_NOT_OWNED] = {"not-owned"},
    [CDNS_CODE_CONFLICT] = {"conflict"},
    [CDNS_CODE_LOOKUP_FAILED] = {"lookup-failed", .retryable = true, .message_varies = true},
    [CDNS_CODE_SOURCE_FAILED] = {"source-failed", .retryable = true, .message_varies = true},
    [CDNS_CODE_ZONE_FAILED] = {"zone-failed", .retryable = true, .message_varies = true},
    [CDNS_CODE_CYCLE_FAILED] = {"cycle-failed", .retryable = true, .message_varies = true},
    [CDNS_CODE_MASS_DELETE] = {"mass-delete", .message_varies = true},
    [CDNS_CODE_REJECTED] = {"rejected", .message_varies = true},
    [CDNS_CODE_INCOMPLETE] = {"incomplete"},
    [CDNS_CODE_NO_NODES] = {"no-nodes"},
    [CDNS_CODE_STEP_FAILED] = {"step-failed", .retryable = true},
    [CDNS_CODE_PRIVATE_ADDRESS] = {"private-address"},
    [CDNS_CODE_MIXED_TARGETS] = {"mixed-targets"},
    [CDNS_CODE_BUCKET_ALIAS] = {"bucket-alias"},
    [CDNS_CODE_UNSUPPORTED_ANNOTATION] = {"unsupported-annotation"},
    [CDNS_CODE_DRIFT] = {"drift"},
    [CDNS_CODE_MODIFIED] = {"modified"},
    [CDNS_CODE_HELD] = {"held"},
    [CDNS_CODE_OWNER_CLASH] = {"owner-clash"},
    [CDNS_CODE_TOO_MANY_VALUES] = {"too-many-values", .message_varies = true},
    [CDNS_CODE_ZONE_QUOTA] = {"zone-quota", .message_varies = true},
    [CDNS_CODE_UNVERIFIED] = {"unverified"},
    [CDNS_CODE_MISSING_PORT] = {"missing-port"},
    [CDNS_CODE_STRANDED] = {"stranded"},
    [CDNS_CODE_NO_SUBNET] = {"no-subnet"},
    [CDNS_CODE_PENDING] = {"pending", .retryable = true},
    [CDNS_CODE_GOSSIP] = {"gossip"},
    [CDNS_CODE_SKIPPED] = {"skipped"},
    [CDNS_CODE_SHARED_TTL] = {"shared-ttl"},
    [CDNS_CODE_TWIN_ZONE] = {"twin-zone"},
    [CDNS_CODE_UNTAGGED_SUBNET] = {"untagged-subnet"},
};

const char *cdns_problem_code_name(cdns_problem_code code)
{
    return codes[code].name;
}

bool cdns_problem_code_message_varies(cdns_problem_code code)
{
    return codes[code].message_varies;
}

bool cdns_problem_code_is_retryable(cdns_problem_code code)
{
    return codes[code].retryable;
}

cdns_problem_code cdns_problem_code_parse(const char *text)
{
    cdns_problem_code code = CDNS_CODE_COUNT - 1;
    while (code != CDNS_CODE_OTHER && !cdns_equal(text, codes[code].name))
        code--;
    return code;
}
