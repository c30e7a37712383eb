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
    cdns_list entries;
} cdns_profiles;

/* Adds a file's profiles, decoding `text` in place; later values win. In the config file a section
 * is `[profile NAME]`. An error names the line, and never quotes it. */
clouddns_status cdns_profiles_parse(cdns_profiles *profiles, cdns_buf *text, const char *file,
                                    bool is_config, clouddns_error **err);

/* The same from a file. A missing file, or a NULL path, adds nothing. */
clouddns_status cdns_profiles_read(cdns_profiles *profiles, const char *path, bool is_config,
                                   clouddns_error **err);

bool cdns_profiles_have(const cdns_profiles *profiles, const char *name);

/* NULL if it is absent or empty. */
const char *cdns_profiles_get(const cdns_profiles *profiles, const char *name, const char *key);
void cdns_profiles_free(cdns_profiles *profiles);

/* Splits a `credential_process` into words, as a shell would, but expands nothing. */
clouddns_status cdns_split_command(const char *command, cdns_arena *arena, cdns_list *words,
                                   clouddns_error **err);

#endif
