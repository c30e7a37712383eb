/* The region, endpoints and profile, from the provider settings, the environment and the files. */
#ifndef CDNS_PROVIDER_AWS_CONFIG_H
#define CDNS_PROVIDER_AWS_CONFIG_H

#include "provider/aws/endpoints.h"
#include "provider/aws/profiles.h"

typedef struct {
    cdns_arena arena;
    const char *const *settings;
    const char *const *environment; /* a copy of HOME, BOTO_CONFIG and AWS_* */
    bool keys_given;                /* by the host or the settings, so no profile is read */
    const char *profile;            /* never NULL */
    const char *config_file;
    const char *credentials_file;
    const char *boto_files[2]; /* the configuration of boto 2, which the AWS CLI still reads */
    const char *ca_bundle;
    const char *imds_endpoint;
    const char *imds_endpoint_mode;

    const char *region; /* NULL if none is configured, or only a pseudo-region such as aws-global */
    const cdns_aws_partition *partition;
    cdns_aws_endpoint_variant variant;
    const char *endpoint_overrides[CDNS_AWS_API_COUNT]; /* NULL for AWS's own endpoint */
} cdns_aws_config;

/* Checks the keys, and reads the profile files. Free it after a failure too. */
clouddns_status cdns_aws_config_init(cdns_aws_config *config, const char *provider,
                                     const char *const *settings, char *const *environment,
                                     bool host_has_keys, clouddns_error **err);
void cdns_aws_config_free(cdns_aws_config *config);

/* These give NULL for what is absent or empty. */
const char *cdns_aws_setting(const cdns_aws_config *config, const char *key);
const char *cdns_aws_variable(const cdns_aws_config *config, const char *name);

/* Reads both profile files again, since other tools rewrite them. */
clouddns_status cdns_aws_read_profiles(const cdns_aws_config *config, cdns_profiles *into,
                                       clouddns_error **err);

/* Adds an API's address, with no final slash, and returns the region to sign for. A NULL `region`
 * is the configured one. */
const char *cdns_aws_add_endpoint(const cdns_aws_config *config, const cdns_aws_api *api,
                                  const char *region, cdns_buf *out);

/* Adds a URL without its final slashes. */
void cdns_aws_add_base_url(cdns_buf *out, const char *url);

#endif
