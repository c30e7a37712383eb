#include "provider/aws/config.h"

#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "net/url.h"

static const char *const keys[] = {
    "access_key_id", "ca_bundle", "endpoint", "external_id",       "profile",
    "rate",          "region",    "role_arn", "role_session_name", "secret_access_key",
    "session_token", "timeout",   NULL};

static const char *non_empty(const char *text)
{
    return text && *text ? text : NULL;
}

static const char *either(const char *first, const char *second)
{
    return first ? first : second;
}

const char *cdns_aws_setting(const cdns_aws_config *config, const char *key)
{
    return non_empty(cdns_settings_get(config->settings, key));
}

const char *cdns_aws_variable(const cdns_aws_config *config, const char *name)
{
    return non_empty(cdns_settings_get(config->environment, name));
}

static void copy_environment(cdns_aws_config *config, char *const *environment)
{
    cdns_list ours = {0};
    for (; environment && *environment; environment++)
        if (cdns_after(*environment, "AWS_") || cdns_after(*environment, "HOME=") ||
            cdns_after(*environment, "BOTO_CONFIG="))
            cdns_list_push(&ours, *environment);
    config->environment = cdns_arena_strings(&config->arena, cdns_list_strings(&ours));
    config->arena.failed |= ours.failed;
    cdns_list_free(&ours);
}

static const char *locate(cdns_aws_config *config, const char *variable, const char *fallback)
{
    const char *path = either(cdns_aws_variable(config, variable), fallback);
    const char *home = cdns_aws_variable(config, "HOME");
    if (!cdns_after(path, "~/"))
        return path;
    return home ? cdns_arena_printf(&config->arena, "%s%s", home, path + 1) : NULL;
}

clouddns_status cdns_aws_read_profiles(const cdns_aws_config *config, cdns_profiles *into,
                                       clouddns_error **err)
{
    CDNS_TRY(cdns_profiles_read(into, config->config_file, true, err));
    return cdns_profiles_read(into, config->credentials_file, false, err);
}

static clouddns_status read_profile(cdns_aws_config *config, cdns_profiles *profiles,
                                    clouddns_error **err)
{
    static const char *const used[] = {"region",
                                       "endpoint_url",
                                       "services",
                                       "ca_bundle",
                                       "use_fips_endpoint",
                                       "use_dualstack_endpoint",
                                       "ignore_configured_endpoint_urls",
                                       "ec2_metadata_service_endpoint",
                                       "ec2_metadata_service_endpoint_mode",
                                       NULL};
    config->config_file = locate(config, "AWS_CONFIG_FILE", "~/.aws/config");
    config->credentials_file = locate(config, "AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials");
    config->boto_files[0] = locate(config, "BOTO_CONFIG", "/etc/boto.cfg");
    config->boto_files[1] = locate(config, "BOTO_CONFIG", "~/.boto");
    CDNS_TRY(cdns_aws_read_profiles(config, profiles, err));
    return cdns_profiles_check_single_lines(profiles, config->profile, used, err);
}

static clouddns_status check_keys(const cdns_aws_config *config, const char *provider,
                                  bool host_has_keys, clouddns_error **err)
{
    static const char *const needs[][2] = {
        {"access_key_id", "secret_access_key"}, {"secret_access_key", "access_key_id"},
        {"session_token", "access_key_id"},     {"external_id", "role_arn"},
        {"role_session_name", "role_arn"},
    };
    /* An unset shell variable must not quietly pick another account. */
    for (const char *const *key = keys; *key; key++)
        if (cdns_equal(cdns_settings_get(config->settings, *key), "") &&
            !cdns_equal(*key, "session_token"))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s: %s is empty", provider, *key);
    for (size_t i = 0; i < CDNS_COUNT(needs); i++)
        if (cdns_aws_setting(config, needs[i][0]) && !cdns_aws_setting(config, needs[i][1]))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s: %s needs %s", provider, needs[i][0],
                             needs[i][1]);
    bool has_keys = cdns_aws_setting(config, "access_key_id") != NULL;
    if (host_has_keys + has_keys + (cdns_aws_setting(config, "profile") != NULL) > 1)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "%s: give only one of profile, access_key_id and a credentials callback",
                         provider);
    return CLOUDDNS_OK;
}

/* An option of the AWS SDKs: the variable wins over the profile's key. */
static const char *option(cdns_aws_config *config, const cdns_profiles *profiles,
                          const char *variable, const char *key)
{
    return either(
        cdns_aws_variable(config, variable),
        cdns_arena_strdup(&config->arena, cdns_profiles_get(profiles, config->profile, key)));
}

static bool is_true(const char *text)
{
    return text && cdns_equal_nocase(text, "true");
}

static clouddns_status resolve_region(cdns_aws_config *config, const cdns_profiles *profiles,
                                      clouddns_error **err)
{
    const char *region =
        either(either(cdns_aws_setting(config, "region"), cdns_aws_variable(config, "AWS_REGION")),
               option(config, profiles, "AWS_DEFAULT_REGION", "region"));
    /* The older way to ask for FIPS: fips-us-east-1 or us-east-1-fips. */
    const char *plain = region ? cdns_after(region, "fips-") : NULL;
    if (region && !plain && cdns_ends_with(region, "-fips"))
        plain = cdns_arena_strndup(&config->arena, region, strlen(region) - strlen("-fips"));
    if (config->arena.failed)
        return cdns_no_memory(err);
    config->variant.fips |= plain != NULL;
    region = either(plain, region);

    config->partition = cdns_aws_partition_of_global_region(region);
    config->variant.global_sts = config->partition != NULL;
    if (config->partition)
        return CLOUDDNS_OK;
    if (region && !cdns_aws_is_region(region))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "\"%s\" is not a region such as us-east-1",
                         region);
    config->region = region;
    const char *role = either(cdns_aws_setting(config, "role_arn"),
                              option(config, profiles, "AWS_ROLE_ARN", "role_arn"));
    config->partition =
        region ? cdns_aws_partition_of_region(region) : cdns_aws_partition_of_arn(role);
    return CLOUDDNS_OK;
}

static clouddns_status resolve_endpoint(cdns_aws_config *config, const cdns_profiles *profiles,
                                        const cdns_aws_api *api, clouddns_error **err)
{
    const char *services = cdns_profiles_get(profiles, config->profile, "services");
    const struct {
        const char *origin;
        const char *url;
    } sources[] = {
        {"endpoint", cdns_aws_setting(config, "endpoint")},
        {api->variable, cdns_aws_variable(config, api->variable)},
        {"AWS_ENDPOINT_URL", cdns_aws_variable(config, "AWS_ENDPOINT_URL")},
        {"the endpoint_url in the profile's services section",
         services ? cdns_profiles_service_endpoint(profiles, services, api->service) : NULL},
        {"the profile's endpoint_url",
         cdns_profiles_get(profiles, config->profile, "endpoint_url")},
    };
    bool ignore = is_true(option(config, profiles, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS",
                                 "ignore_configured_endpoint_urls"));
    if (ignore && !sources[0].url)
        return CLOUDDNS_OK;
    bool overridden = sources[0].url || sources[1].url || sources[2].url;
    if (!overridden && services && !cdns_profiles_have_services(profiles, services))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "the profile \"%s\" needs a section [services %s] in the AWS config file",
                         config->profile, services);
    for (size_t i = 0; i < CDNS_COUNT(sources); i++) {
        if (!sources[i].url)
            continue;
        cdns_url url;
        clouddns_status status = cdns_url_parse(sources[i].url, &url, err);
        if (status)
            cdns_error_prefix(err, "%s", sources[i].origin);
        config->endpoint_overrides[api->index] = cdns_arena_strdup(&config->arena, sources[i].url);
        return status;
    }
    return CLOUDDNS_OK;
}

static clouddns_status resolve_options(cdns_aws_config *config, const cdns_profiles *profiles,
                                       const char *provider, clouddns_error **err)
{
    config->ca_bundle = either(cdns_aws_setting(config, "ca_bundle"),
                               option(config, profiles, "AWS_CA_BUNDLE", "ca_bundle"));
    config->imds_endpoint = option(config, profiles, "AWS_EC2_METADATA_SERVICE_ENDPOINT",
                                   "ec2_metadata_service_endpoint");
    config->imds_endpoint_mode = option(config, profiles, "AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE",
                                        "ec2_metadata_service_endpoint_mode");
    config->variant.fips =
        is_true(option(config, profiles, "AWS_USE_FIPS_ENDPOINT", "use_fips_endpoint"));
    config->variant.dual_stack =
        is_true(option(config, profiles, "AWS_USE_DUALSTACK_ENDPOINT", "use_dualstack_endpoint"));
    clouddns_status status = resolve_region(config, profiles, err);
    for (size_t i = 0; !status && i < CDNS_AWS_API_COUNT; i++)
        status = resolve_endpoint(config, profiles, cdns_aws_apis[i], err);
    if (status)
        cdns_error_prefix(err, "%s", provider);
    return !status && config->arena.failed ? cdns_no_memory(err) : status;
}

clouddns_status cdns_aws_config_init(cdns_aws_config *config, const char *provider,
                                     const char *const *settings, char *const *environment,
                                     bool host_has_keys, clouddns_error **err)
{
    *config = (cdns_aws_config){.settings = settings};
    CDNS_TRY(cdns_settings_check(settings, keys, provider, err));
    CDNS_TRY(check_keys(config, provider, host_has_keys, err));
    copy_environment(config, environment);
    if (config->arena.failed)
        return cdns_no_memory(err);
    config->keys_given = host_has_keys || cdns_aws_setting(config, "access_key_id");
    /* This is the order of version 2 of the AWS CLI. boto3 reads AWS_DEFAULT_PROFILE first. */
    config->profile = either(
        either(cdns_aws_setting(config, "profile"), cdns_aws_variable(config, "AWS_PROFILE")),
        either(cdns_aws_variable(config, "AWS_DEFAULT_PROFILE"), "default"));
    cdns_profiles profiles = {0};
    clouddns_status status =
        config->keys_given ? CLOUDDNS_OK : read_profile(config, &profiles, err);
    if (!status)
        status = resolve_options(config, &profiles, provider, err);
    cdns_profiles_free(&profiles);
    return status;
}

void cdns_aws_config_free(cdns_aws_config *config)
{
    cdns_arena_wipe(&config->arena);
}

void cdns_aws_add_base_url(cdns_buf *out, const char *url)
{
    size_t length = strlen(url);
    while (length && url[length - 1] == '/')
        length--;
    cdns_buf_add_bytes(out, url, length);
}

const char *cdns_aws_add_endpoint(const cdns_aws_config *config, const cdns_aws_api *api,
                                  const char *region, cdns_buf *out)
{
    region = either(region, either(config->region, cdns_aws_default_region(config->partition)));
    if (api == &cdns_api_route53)
        region = cdns_aws_default_region(cdns_aws_partition_of_region(region));
    if (config->endpoint_overrides[api->index])
        cdns_aws_add_base_url(out, config->endpoint_overrides[api->index]);
    else
        cdns_aws_add_default_endpoint(api, region, config->variant, out);
    return region;
}
