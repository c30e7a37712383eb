/* NULL-terminated lists of "key=value". Every function takes NULL for an empty list. */
#ifndef CDNS_BASE_SETTINGS_H
#define CDNS_BASE_SETTINGS_H

#include "base/error.h"

/* The value if `setting` has this key, else NULL. */
const char *cdns_setting_value(const char *setting, const char *key);

/* The index in `keys` of the setting's key. An unknown key is an error that names the nearest,
 * and never quotes a value, which may be a secret. `what` starts the message. */
clouddns_status cdns_setting_find(const char *setting, const char *const *keys, const char *what,
                                  size_t *index, clouddns_error **err);
clouddns_status cdns_settings_check(const char *const *settings, const char *const *keys,
                                    const char *what, clouddns_error **err);

/* The last value of a key, or NULL. */
const char *cdns_settings_get(const char *const *settings, const char *key);

/* The values of a repeated key, in order; NULL past the end. */
const char *cdns_settings_nth(const char *const *settings, const char *key, size_t index);
size_t cdns_settings_count(const char *const *settings, const char *key);

/* These leave *out alone if the key is absent. */
clouddns_status cdns_settings_bool(const char *const *settings, const char *key, bool *out,
                                   clouddns_error **err);
clouddns_status cdns_settings_uint(const char *const *settings, const char *key, uint64_t max,
                                   uint64_t *out, clouddns_error **err);
clouddns_status cdns_settings_duration(const char *const *settings, const char *key,
                                       uint64_t *milliseconds, clouddns_error **err);
clouddns_status cdns_settings_choice(const char *const *settings, const char *key,
                                     const char *const *choices, unsigned *index,
                                     clouddns_error **err);

/* Copies a caller's table of callbacks, whose first member is its size. Slots that it lacks become
 * NULL. A table shorter than `least` bytes is an error. */
clouddns_status cdns_copy_ops(void *mine, size_t my_size, const void *theirs, size_t least,
                              const char *what, clouddns_error **err);

#endif
