#include "provider/aws/config.h"

#include <openssl/crypto.h>
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "net/url.h"

const cdns_aws_api cdns_api_route53 = {"route53", "AWS_ENDPOINT_URL_ROUTE_53", "2013-04-01"};
const cdns_aws_api cdns_api_elb = {"elasticloadbalancing",
                                   "AWS_ENDPOINT_URL_ELASTIC_LOAD_BALANCING", "2012-06-01"};
const cdns_aws_api cdns_api_elbv2 = {"elasticloadbalancing",
                                     "AWS_ENDPOINT_URL_ELASTIC_LOAD_BALANCING_V2", "2015-12-01"};
const cdns_aws_api cdns_api_ec2 = {"ec2", "AWS_ENDPOINT_URL_EC2", "2016-11-15"};
const cdns_aws_api cdns_api_sts = {"sts", "AWS_ENDPOINT_URL_STS", "2011-06-15"};

typedef struct {
    const char *region_prefix;
    const char *arn_prefix;
    const char *domain;
    const char *route53_host;
    const char *global_region; /* Route 53 is signed for it */
} partition;

static const partition partitions[] = {
    {"cn-", "arn:aws-cn:", "amazonaws.com.cn", "route53.amazonaws.com.cn", "cn-northwest-1"},
    {"us-gov-", "arn:aws-us-gov:", "amazonaws.com", "route53.us-gov.amazonaws.com",
     "us-gov-west-1"},
    {"", "", "amazonaws.com", "route53.amazonaws.com", "us-east-1"},
};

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

bool cdns_aws_is_region(const char *text)
{
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-");
    return length && length < 32 && !text[length] && strchr(text, '-') &&
           cdns_is_digit(text[length - 1]);
}

static void copy_environment(cdns_aws_config *config, char *const *environment)
{
    cdns_list ours = {0};
    for (; environment && *environment; environment++)
        if (cdns_after(*environment, "AWS_") || cdns_after(*environment, "HOME="))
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

static clouddns_status read_profile(cdns_aws_config *config, clouddns_error **err)
{
    config->config_file = locate(config, "AWS_CONFIG_FILE", "~/.aws/config");
    config->credentials_file = locate(config, "AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials");
    cdns_profiles profiles = {0};
    clouddns_status status = cdns_aws_read_profiles(config, &profiles, err);
    const char *names[] = {"region", "endpoint_url", "ca_bundle"};
    const char **values[] = {&config->region, &config->profile_endpoint, &config->ca_bundle};
    for (size_t i = 0; !status && i < CDNS_COUNT(names); i++)
        *values[i] = cdns_arena_strdup(&config->arena,
                                       cdns_profiles_get(&profiles, config->profile, names[i]));
    cdns_profiles_free(&profiles);
    return status;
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

/* The address that replaces an API's own, or NULL; *origin says who set it. */
static const char *endpoint_override(const cdns_aws_config *config, const cdns_aws_api *api,
                                     const char **origin)
{
    *origin = "endpoint";
    if (cdns_aws_setting(config, "endpoint"))
        return cdns_aws_setting(config, "endpoint");
    const char *ignore = cdns_aws_variable(config, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS");
    if (ignore && cdns_equal_nocase(ignore, "true"))
        return NULL;
    *origin = cdns_aws_variable(config, api->variable) ? api->variable : "AWS_ENDPOINT_URL";
    if (cdns_aws_variable(config, *origin))
        return cdns_aws_variable(config, *origin);
    *origin = "the profile's endpoint_url";
    return config->profile_endpoint;
}

static clouddns_status check_region_and_endpoints(const cdns_aws_config *config,
                                                  const char *provider, clouddns_error **err)
{
    if (config->region && !cdns_aws_is_region(config->region))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s: \"%s\" is not a region such as us-east-1",
                         provider, config->region);
    const cdns_aws_api *apis[] = {&cdns_api_route53, &cdns_api_elb, &cdns_api_elbv2, &cdns_api_ec2,
                                  &cdns_api_sts};
    for (size_t i = 0; i < CDNS_COUNT(apis); i++) {
        const char *origin;
        const char *text = endpoint_override(config, apis[i], &origin);
        cdns_url url;
        if (text && cdns_url_parse(text, &url, err)) {
            cdns_error_prefix(err, "%s: %s", provider, origin);
            return CLOUDDNS_ERR_INVALID;
        }
    }
    return CLOUDDNS_OK;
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
    config->profile = either(
        either(cdns_aws_setting(config, "profile"), cdns_aws_variable(config, "AWS_PROFILE")),
        either(cdns_aws_variable(config, "AWS_DEFAULT_PROFILE"), "default"));
    if (!config->keys_given)
        CDNS_TRY(read_profile(config, err));
    config->region =
        either(either(cdns_aws_setting(config, "region"), cdns_aws_variable(config, "AWS_REGION")),
               either(cdns_aws_variable(config, "AWS_DEFAULT_REGION"), config->region));
    config->ca_bundle =
        either(cdns_aws_setting(config, "ca_bundle"),
               either(cdns_aws_variable(config, "AWS_CA_BUNDLE"), config->ca_bundle));
    return config->arena.failed ? cdns_no_memory(err)
                                : check_region_and_endpoints(config, provider, err);
}

void cdns_aws_config_free(cdns_aws_config *config)
{
    for (const char *const *variable = config->environment; variable && *variable; variable++)
        OPENSSL_cleanse((char *)*variable, strlen(*variable));
    cdns_arena_free(&config->arena);
}

/* With no region, a role's ARN tells. */
static const partition *partition_of(const cdns_aws_config *config, const char *region)
{
    const char *role = either(cdns_aws_setting(config, "role_arn"),
                              either(cdns_aws_variable(config, "AWS_ROLE_ARN"), ""));
    const partition *each = partitions;
    while (!(region ? cdns_after(region, each->region_prefix) : cdns_after(role, each->arn_prefix)))
        each++;
    return each;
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
    region = either(region, config->region);
    const partition *home = partition_of(config, region);
    if (!region || api == &cdns_api_route53)
        region = home->global_region;
    const char *origin;
    const char *custom = endpoint_override(config, api, &origin);
    if (custom)
        cdns_aws_add_base_url(out, custom);
    else if (api == &cdns_api_route53)
        cdns_buf_printf(out, "https://%s", home->route53_host);
    else
        cdns_buf_printf(out, "https://%s.%s.%s", api->name, region, home->domain);
    return region;
}
