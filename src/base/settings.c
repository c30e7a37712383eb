#include "base/settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/buf.h"
#include "base/suggest.h"
#include "base/text.h"

const char *cdns_setting_value(const char *setting, const char *key)
{
    for (; *key; key++, setting++)
        if (*key != *setting)
            return NULL;
    return *setting == '=' ? setting + 1 : NULL;
}

clouddns_status cdns_setting_find(const char *setting, const char *const *keys, const char *what,
                                  size_t *index, clouddns_error **err)
{
    for (*index = 0; keys[*index]; (*index)++)
        if (cdns_setting_value(setting, keys[*index]))
            return CLOUDDNS_OK;
    char key[64];
    size_t length = strcspn(setting, "=");
    (void)snprintf(key, sizeof key, "%.*s", (int)(length < sizeof key ? length : sizeof key),
                   setting);
    const char *nearest = cdns_strings_nearest(keys, key);
    if (!nearest)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s takes no settings", what);
    if (!setting[length])
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "%s: a setting is not key=value; did you mean %s=...?", what, nearest);
    return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s: unknown key \"%s\"; did you mean \"%s\"?",
                     what, key, nearest);
}

clouddns_status cdns_settings_check(const char *const *settings, const char *const *keys,
                                    const char *what, clouddns_error **err)
{
    size_t index;
    for (; settings && *settings; settings++)
        CDNS_TRY(cdns_setting_find(*settings, keys, what, &index, err));
    return CLOUDDNS_OK;
}

const char *cdns_settings_get(const char *const *settings, const char *key)
{
    const char *last = NULL;
    for (; settings && *settings; settings++) {
        const char *value = cdns_setting_value(*settings, key);
        last = value ? value : last;
    }
    return last;
}

const char *cdns_settings_nth(const char *const *settings, const char *key, size_t index)
{
    for (; settings && *settings; settings++) {
        const char *value = cdns_setting_value(*settings, key);
        if (value && index-- == 0)
            return value;
    }
    return NULL;
}

size_t cdns_settings_count(const char *const *settings, const char *key)
{
    size_t count = 0;
    for (; settings && *settings; settings++)
        count += cdns_setting_value(*settings, key) != NULL;
    return count;
}

clouddns_status cdns_settings_bool(const char *const *settings, const char *key, bool *out,
                                   clouddns_error **err)
{
    const char *value = cdns_settings_get(settings, key);
    if (value && !cdns_parse_bool(value, out))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s is \"%s\"; use true or false", key, value);
    return CLOUDDNS_OK;
}

clouddns_status cdns_settings_uint(const char *const *settings, const char *key, uint64_t max,
                                   uint64_t *out, clouddns_error **err)
{
    const char *value = cdns_settings_get(settings, key);
    if (value && !cdns_parse_uint(value, max, out))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "%s is \"%s\"; use a whole number from 0 to %" PRIu64, key, value, max);
    return CLOUDDNS_OK;
}

clouddns_status cdns_settings_duration(const char *const *settings, const char *key,
                                       uint64_t *milliseconds, clouddns_error **err)
{
    const char *value = cdns_settings_get(settings, key);
    if (value && !cdns_parse_duration(value, milliseconds))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "%s is \"%s\"; use a duration such as 90s, 10m or 1h30m", key, value);
    return CLOUDDNS_OK;
}

clouddns_status cdns_settings_choice(const char *const *settings, const char *key,
                                     const char *const *choices, unsigned *index,
                                     clouddns_error **err)
{
    const char *value = cdns_settings_get(settings, key);
    if (!value)
        return CLOUDDNS_OK;
    for (unsigned i = 0; choices[i]; i++) {
        if (cdns_equal_nocase(value, choices[i])) {
            *index = i;
            return CLOUDDNS_OK;
        }
    }
    cdns_buf listed = {0};
    for (size_t i = 0; choices[i]; i++)
        cdns_buf_printf(&listed, "%s%s", i ? ", " : "", choices[i]);
    cdns_error_format(err, CLOUDDNS_ERR_INVALID, "%s is \"%s\"; use one of: %s", key, value,
                      cdns_buf_text(&listed));
    cdns_buf_free(&listed);
    return CLOUDDNS_ERR_INVALID;
}

clouddns_status cdns_copy_ops(void *mine, size_t my_size, const void *theirs, size_t least,
                              const char *what, clouddns_error **err)
{
    memset(mine, 0, my_size);
    if (!theirs)
        return CLOUDDNS_OK;
    size_t size = *(const size_t *)theirs;
    if (size < least || size % sizeof(void *) != 0)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s has the size %zu; set it to sizeof(%s)",
                         what, size, what);
    memcpy(mine, theirs, size < my_size ? size : my_size);
    return CLOUDDNS_OK;
}
