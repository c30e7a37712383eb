#include "plan/guard.h"

#include <string.h>

#include "base/settings.h"
#include "base/text.h"

enum {
    DEFAULT_COUNT = 10,
    DEFAULT_PERCENT = 30
};

static bool parse_line(const char *text, cdns_delete_limit *out)
{
    *out = (cdns_delete_limit){0};
    if (!cdns_ends_with(text, "%"))
        return cdns_parse_uint(text, UINT32_MAX, &out->count);
    char digits[8] = {0};
    size_t length = strlen(text) - 1;
    memcpy(digits, text, length < sizeof digits ? length : 0);
    return cdns_parse_uint(digits, 100, &out->percent);
}

clouddns_status cdns_delete_limit_parse(const char *const *settings, cdns_delete_limit *out,
                                        clouddns_error **err)
{
    *out = (cdns_delete_limit){DEFAULT_COUNT, DEFAULT_PERCENT};
    const char *line = cdns_settings_get(settings, "max_delete");
    if (line && !parse_line(line, out))
        return cdns_fail(
            err, CLOUDDNS_ERR_INVALID,
            "max_delete is \"%s\"; use a count such as 50, or a share from 0%% to 100%%", line);
    bool lifted = false;
    CDNS_TRY(cdns_settings_bool(settings, "allow_mass_delete", &lifted, err));
    if (lifted)
        out->count = UINT64_MAX;
    return CLOUDDNS_OK;
}

bool cdns_delete_limit_exceeded(const cdns_delete_limit *limit, uint64_t removed, uint64_t owned)
{
    return removed > limit->count && removed * 100 > owned * limit->percent;
}
