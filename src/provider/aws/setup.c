#include "provider/aws/setup.h"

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
    const char *home_region; /* Route 53 is signed for it */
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

static const char *filled(const char *text)
{
    return text && *text ? text : NULL;
}

static const char *either(const char *first, const char *second)
{
    return first ? first : second;
}

const char *cdns_aws_setting(const cdns_aws_setup *setup, const char *key)
{
    return filled(cdns_settings_get(setup->settings, key));
}

const char *cdns_aws_variable(const cdns_aws_setup *setup, const char *name)
{
    return filled(cdns_settings_get(setup->environment, name));
}

bool cdns_aws_is_region(const char *text)
{
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-");
    return length && length < 32 && !text[length] && strchr(text, '-') &&
           cdns_is_digit(text[length - 1]);
}

static void copy_environment(cdns_aws_setup *setup, char *const *environment)
{
    cdns_list ours = {0};
    for (; environment && *environment; environment++)
        if (cdns_after(*environment, "AWS_") || cdns_after(*environment, "HOME="))
            cdns_list_push(&ours, *environment);
    setup->environment = cdns_arena_strings(&setup->arena, cdns_list_strings(&ours));
    setup->arena.failed |= ours.failed;
    cdns_list_free(&ours);
}

static const char *locate(cdns_aws_setup *setup, const char *variable, const char *usual)
{
    const char *path = either(cdns_aws_variable(setup, variable), usual);
    const char *home = cdns_aws_variable(setup, "HOME");
    if (!cdns_after(path, "~/"))
        return path;
    return home ? cdns_arena_printf(&setup->arena, "%s%s", home, path + 1) : NULL;
}

clouddns_status cdns_aws_read_profiles(const cdns_aws_setup *setup, cdns_profiles *into,
                                       clouddns_error **err)
{
    CDNS_TRY(cdns_profiles_read(into, setup->config_file, true, err));
    return cdns_profiles_read(into, setup->credentials_file, false, err);
}

static clouddns_status read_profile(cdns_aws_setup *setup, clouddns_error **err)
{
    setup->config_file = locate(setup, "AWS_CONFIG_FILE", "~/.aws/config");
    setup->credentials_file = locate(setup, "AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials");
    cdns_profiles profiles = {0};
    clouddns_status status = cdns_aws_read_profiles(setup, &profiles, err);
    const char *names[] = {"region", "endpoint_url", "ca_bundle"};
    const char **values[] = {&setup->region, &setup->profile_endpoint, &setup->ca_bundle};
    for (size_t i = 0; !status && i < CDNS_COUNT(names); i++)
        *values[i] = cdns_arena_strdup(&setup->arena,
                                       cdns_profiles_get(&profiles, setup->profile, names[i]));
    cdns_profiles_free(&profiles);
    return status;
}

static clouddns_status check_keys(const cdns_aws_setup *setup, const char *provider,
                                  bool host_has_keys, clouddns_error **err)
{
    static const char *const needs[][2] = {
        {"access_key_id", "secret_access_key"}, {"secret_access_key", "access_key_id"},
        {"session_token", "access_key_id"},     {"external_id", "role_arn"},
        {"role_session_name", "role_arn"},
    };
    /* An unset shell variable must not quietly pick another account. */
    for (const char *const *key = keys; *key; key++)
        if (cdns_equal(cdns_settings_get(setup->settings, *key), "") &&
            !cdns_equal(*key, "session_token"))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s: %s is empty", provider, *key);
    for (size_t i = 0; i < CDNS_COUNT(needs); i++)
        if (cdns_aws_setting(setup, needs[i][0]) && !cdns_aws_setting(setup, needs[i][1]))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s: %s needs %s", provider, needs[i][0],
                             needs[i][1]);
    bool has_keys = cdns_aws_setting(setup, "access_key_id") != NULL;
    if (host_has_keys + has_keys + (cdns_aws_setting(setup, "profile") != NULL) > 1)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "%s: give only one of profile, access_key_id and a credentials callback",
                         provider);
    return CLOUDDNS_OK;
}

/* The address that replaces an API's own, or NULL; *origin says who set it. */
static const char *redirection(const cdns_aws_setup *setup, const cdns_aws_api *api,
                               const char **origin)
{
    *origin = "endpoint";
    if (cdns_aws_setting(setup, "endpoint"))
        return cdns_aws_setting(setup, "endpoint");
    const char *ignore = cdns_aws_variable(setup, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS");
    if (ignore && cdns_equal_nocase(ignore, "true"))
        return NULL;
    *origin = cdns_aws_variable(setup, api->variable) ? api->variable : "AWS_ENDPOINT_URL";
    if (cdns_aws_variable(setup, *origin))
        return cdns_aws_variable(setup, *origin);
    *origin = "the profile's endpoint_url";
    return setup->profile_endpoint;
}

static clouddns_status check_places(const cdns_aws_setup *setup, const char *provider,
                                    clouddns_error **err)
{
    if (setup->region && !cdns_aws_is_region(setup->region))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s: \"%s\" is not a region such as us-east-1",
                         provider, setup->region);
    const cdns_aws_api *apis[] = {&cdns_api_route53, &cdns_api_elb, &cdns_api_elbv2, &cdns_api_ec2,
                                  &cdns_api_sts};
    for (size_t i = 0; i < CDNS_COUNT(apis); i++) {
        const char *origin;
        const char *text = redirection(setup, apis[i], &origin);
        cdns_url url;
        if (text && cdns_url_parse(text, &url, err)) {
            cdns_error_prefix(err, "%s: %s", provider, origin);
            return CLOUDDNS_ERR_INVALID;
        }
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_aws_setup_init(cdns_aws_setup *setup, const char *provider,
                                    const char *const *settings, char *const *environment,
                                    bool host_has_keys, clouddns_error **err)
{
    *setup = (cdns_aws_setup){.settings = settings};
    CDNS_TRY(cdns_settings_check(settings, keys, provider, err));
    CDNS_TRY(check_keys(setup, provider, host_has_keys, err));
    copy_environment(setup, environment);
    if (setup->arena.failed)
        return cdns_no_memory(err);
    setup->keys_given = host_has_keys || cdns_aws_setting(setup, "access_key_id");
    setup->profile =
        either(either(cdns_aws_setting(setup, "profile"), cdns_aws_variable(setup, "AWS_PROFILE")),
               either(cdns_aws_variable(setup, "AWS_DEFAULT_PROFILE"), "default"));
    if (!setup->keys_given)
        CDNS_TRY(read_profile(setup, err));
    setup->region =
        either(either(cdns_aws_setting(setup, "region"), cdns_aws_variable(setup, "AWS_REGION")),
               either(cdns_aws_variable(setup, "AWS_DEFAULT_REGION"), setup->region));
    setup->ca_bundle = either(cdns_aws_setting(setup, "ca_bundle"),
                              either(cdns_aws_variable(setup, "AWS_CA_BUNDLE"), setup->ca_bundle));
    return setup->arena.failed ? cdns_no_memory(err) : check_places(setup, provider, err);
}

void cdns_aws_setup_free(cdns_aws_setup *setup)
{
    for (const char *const *variable = setup->environment; variable && *variable; variable++)
        explicit_bzero((char *)*variable, strlen(*variable));
    cdns_arena_free(&setup->arena);
}

/* With no region, a role's ARN tells. */
static const partition *partition_of(const cdns_aws_setup *setup, const char *region)
{
    const char *role = either(cdns_aws_setting(setup, "role_arn"),
                              either(cdns_aws_variable(setup, "AWS_ROLE_ARN"), ""));
    const partition *each = partitions;
    while (!(region ? cdns_after(region, each->region_prefix) : cdns_after(role, each->arn_prefix)))
        each++;
    return each;
}

void cdns_aws_add_base(cdns_buf *out, const char *url)
{
    size_t length = strlen(url);
    while (length && url[length - 1] == '/')
        length--;
    cdns_buf_add_bytes(out, url, length);
}

const char *cdns_aws_add_endpoint(const cdns_aws_setup *setup, const cdns_aws_api *api,
                                  const char *region, cdns_buf *out)
{
    region = either(region, setup->region);
    const partition *home = partition_of(setup, region);
    if (!region || api == &cdns_api_route53)
        region = home->home_region;
    const char *origin;
    const char *redirected = redirection(setup, api, &origin);
    if (redirected)
        cdns_aws_add_base(out, redirected);
    else if (api == &cdns_api_route53)
        cdns_buf_printf(out, "https://%s", home->route53_host);
    else
        cdns_buf_printf(out, "https://%s.%s.%s", api->name, region, home->domain);
    return region;
}
