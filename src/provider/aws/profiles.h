/* Reads ~/.aws/config and ~/.aws/credentials. No C library for INI files reads the dialect of
 * Python's configparser, which the AWS CLI uses, and a different reading means a different
 * identity. */
#ifndef CDNS_PROVIDER_AWS_PROFILES_H
#define CDNS_PROVIDER_AWS_PROFILES_H

#include "base/arena.h"
#include "base/buf.h"
#include "base/list.h"

/* A zeroed set is empty. */
typedef struct {
    cdns_arena arena;
    cdns_list sections;
    cdns_list entries;
} cdns_profiles;

typedef enum {
    CDNS_EITHER_FILE, /* the credentials file wins */
    CDNS_CONFIG_FILE,
    CDNS_CREDENTIALS_FILE,
} cdns_profile_file;

/* Adds a file's sections, decoding `text` in place; later values win. In the config file a section
 * is `[profile NAME]`. An error names the line, and never quotes it. `file` is not copied. */
clouddns_status cdns_profiles_parse(cdns_profiles *profiles, cdns_buf *text, const char *file,
                                    bool is_config, clouddns_error **err);

/* The same from a file. A missing file, or a NULL path, adds nothing. */
clouddns_status cdns_profiles_read(cdns_profiles *profiles, const char *path, bool is_config,
                                   clouddns_error **err);

bool cdns_profiles_have(const cdns_profiles *profiles, const char *name);

/* The first line of a value. NULL if it is absent, and "" if it is empty. */
const char *cdns_profiles_find(const cdns_profiles *profiles, cdns_profile_file file,
                               const char *name, const char *key);

/* The same from either file, but NULL for an empty value too. */
const char *cdns_profiles_get(const cdns_profiles *profiles, const char *name, const char *key);

/* Appends all lines of a value, separated by spaces. */
void cdns_profiles_add_lines(const cdns_profiles *profiles, const char *name, const char *key,
                             cdns_buf *out);

/* Fails if an indented line continues the value of one of these keys. */
clouddns_status cdns_profiles_check_single_lines(const cdns_profiles *profiles, const char *name,
                                                 const char *const *keys, clouddns_error **err);

/* For `[services NAME]`: whether it exists, and the endpoint_url below a service's key, or NULL. */
bool cdns_profiles_have_services(const cdns_profiles *profiles, const char *name);
const char *cdns_profiles_service_endpoint(const cdns_profiles *profiles, const char *name,
                                           const char *service);

void cdns_profiles_free(cdns_profiles *profiles);

/* Splits a `credential_process` into words, as a shell would, but expands nothing. */
clouddns_status cdns_split_command(const char *command, cdns_arena *arena, cdns_list *words,
                                   clouddns_error **err);

#endif
