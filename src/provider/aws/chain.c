/* The places where keys may be, in the SDKs' order. One that is set up and fails is an error. */
#include "base/text.h"
#include "net/process.h"
#include "provider/aws/credentials.h"

enum {
    LONGEST_CHAIN = 16
};

typedef struct {
    cdns_aws *aws;
    clouddns_context *context;
    cdns_profiles profiles;
    cdns_aws_keys *keys;
} search;

static const char *variable(const search *hunt, const char *name)
{
    return cdns_aws_variable(&hunt->aws->setup, name);
}

static const char *get(const search *hunt, const char *profile, const char *key)
{
    return cdns_profiles_get(&hunt->profiles, profile, key);
}

static clouddns_status from_host(search *hunt, clouddns_error **err)
{
    clouddns_credentials given = {0};
    clouddns_status status =
        cdns_host_credentials_fetch(hunt->aws->host, hunt->context, &given, err);
    if (!status)
        status = cdns_aws_keys_set(hunt->keys, "the credentials callback", given.access_key_id,
                                   given.secret_access_key, given.session_token, err);
    hunt->keys->expires = given.expires_in_ms && given.expires_in_ms < INT64_MAX / 2;
    hunt->keys->lifetime_ms = (int64_t)given.expires_in_ms;
    cdns_credentials_clear(&given);
    return status;
}

static clouddns_status from_environment(search *hunt, clouddns_error **err)
{
    return cdns_aws_keys_set(hunt->keys, "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
                             variable(hunt, "AWS_ACCESS_KEY_ID"),
                             variable(hunt, "AWS_SECRET_ACCESS_KEY"),
                             variable(hunt, "AWS_SESSION_TOKEN"), err);
}

static clouddns_status from_process(search *hunt, const char *command, clouddns_error **err)
{
    cdns_list words = {0};
    cdns_buf output = {0};
    clouddns_status status = cdns_split_command(command, &hunt->profiles.arena, &words, err);
    if (!status)
        status = cdns_process_run(hunt->context, cdns_list_strings(&words), NULL, &output, err);
    if (!status)
        status = cdns_aws_keys_from_json(hunt->aws, &output, cdns_list_at(&words, 0), true,
                                         hunt->keys, err);
    if (status)
        cdns_error_prefix(err, "credential_process");
    cdns_buf_wipe(&output);
    cdns_list_free(&words);
    return status;
}

static bool has_keys(const search *hunt, const char *profile)
{
    return get(hunt, profile, "aws_access_key_id") || get(hunt, profile, "aws_secret_access_key");
}

static bool has_sso(const search *hunt, const char *profile)
{
    return get(hunt, profile, "sso_session") || get(hunt, profile, "sso_start_url");
}

static bool has_own_source(const search *hunt, const char *profile)
{
    return has_keys(hunt, profile) || has_sso(hunt, profile) ||
           get(hunt, profile, "credential_process");
}

static clouddns_status from_own_source(search *hunt, const char *profile, clouddns_error **err)
{
    if (has_keys(hunt, profile))
        return cdns_aws_keys_set(hunt->keys, "its keys", get(hunt, profile, "aws_access_key_id"),
                                 get(hunt, profile, "aws_secret_access_key"),
                                 get(hunt, profile, "aws_session_token"), err);
    if (get(hunt, profile, "credential_process"))
        return from_process(hunt, get(hunt, profile, "credential_process"), err);
    if (has_sso(hunt, profile))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "it signs in by SSO; use another profile with `credential_process = aws "
                         "configure export-credentials --profile %s`",
                         profile);
    return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "it %s",
                     cdns_profiles_have(&hunt->profiles, profile) ? "holds no credentials"
                                                                  : "does not exist");
}

static clouddns_status from_named_source(search *hunt, const char *source, clouddns_error **err)
{
    if (cdns_equal_nocase(source, "Environment"))
        return from_environment(hunt, err);
    if (cdns_equal_nocase(source, "EcsContainer"))
        return cdns_aws_container_keys(hunt->aws, hunt->context, hunt->keys, err);
    if (cdns_equal_nocase(source, "Ec2InstanceMetadata"))
        return cdns_aws_instance_keys(hunt->aws, hunt->context, hunt->keys, err);
    return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                     "credential_source must be Environment, EcsContainer or Ec2InstanceMetadata");
}

/* Follows source_profile to where keys come from, listing in `roles` the profiles on the way. */
static clouddns_status find_first_keys(search *hunt, const char **profile, const char **roles,
                                       clouddns_error **err)
{
    for (size_t count = 0;; count++) {
        const char *name = *profile;
        /* As a source, a profile's own keys win over its role, so it can be its own source. */
        if (!get(hunt, name, "role_arn") || (count && has_keys(hunt, name)))
            return from_own_source(hunt, name, err);
        if (count == LONGEST_CHAIN || cdns_strings_have(roles, name))
            return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "source_profile goes round in a loop");
        roles[count] = name;
        const char *parent = get(hunt, name, "source_profile");
        const char *source = get(hunt, name, "credential_source");
        if (!!parent + !!source + !!get(hunt, name, "web_identity_token_file") != 1)
            return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                             "role_arn needs exactly one of source_profile, credential_source and "
                             "web_identity_token_file");
        if (!parent)
            return source ? from_named_source(hunt, source, err) : CLOUDDNS_OK;
        *profile = parent;
    }
}

static clouddns_status from_profile(search *hunt, const char *profile, clouddns_error **err)
{
    const char *roles[LONGEST_CHAIN + 1] = {0};
    clouddns_status status = find_first_keys(hunt, &profile, roles, err);
    for (size_t left = cdns_strings_count(roles); !status && left; left--) {
        profile = roles[left - 1];
        cdns_aws_role role = {get(hunt, profile, "role_arn"), get(hunt, profile, "external_id"),
                              get(hunt, profile, "role_session_name"),
                              get(hunt, profile, "duration_seconds"),
                              get(hunt, profile, "web_identity_token_file")};
        if (get(hunt, profile, "mfa_serial"))
            status = cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                               "it needs an MFA code; use a credential_process that asks for one");
        else
            status = cdns_aws_assume_role(hunt->aws, hunt->context, &role, hunt->keys, err);
    }
    if (status)
        cdns_error_prefix(err, "AWS profile \"%s\"", profile);
    return status;
}

static clouddns_status from_web_identity(search *hunt, clouddns_error **err)
{
    cdns_aws_role role = {.arn = variable(hunt, "AWS_ROLE_ARN"),
                          .session_name = variable(hunt, "AWS_ROLE_SESSION_NAME"),
                          .token_file = variable(hunt, "AWS_WEB_IDENTITY_TOKEN_FILE")};
    if (!role.arn)
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "AWS_WEB_IDENTITY_TOKEN_FILE is set, but AWS_ROLE_ARN is not");
    return cdns_aws_assume_role(hunt->aws, hunt->context, &role, hunt->keys, err);
}

static const char *shown(const char *path)
{
    return path ? path : "(no HOME)";
}

static clouddns_status from_machine(search *hunt, clouddns_error **err)
{
    const cdns_aws_setup *setup = &hunt->aws->setup;
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_aws_container_keys(hunt->aws, hunt->context, hunt->keys, &cause);
    if (status == CLOUDDNS_ERR_NOT_FOUND) {
        cdns_error_clear(&cause);
        status = cdns_aws_instance_keys(hunt->aws, hunt->context, hunt->keys, &cause);
    }
    if (status == CLOUDDNS_ERR_NOT_FOUND)
        cdns_error_prefix(
            &cause,
            "no AWS credentials were found. Tried AWS_ACCESS_KEY_ID (not set), "
            "AWS_WEB_IDENTITY_TOKEN_FILE (not "
            "set), the profile \"%s\" in %s and %s (no keys), "
            "AWS_CONTAINER_CREDENTIALS_* (not set), and the instance metadata service",
            setup->profile, shown(setup->credentials_file), shown(setup->config_file));
    return cdns_error_pass(err, status, cause);
}

static clouddns_status from_anywhere(search *hunt, clouddns_error **err)
{
    const cdns_aws_setup *setup = &hunt->aws->setup;
    if (hunt->aws->host)
        return from_host(hunt, err);
    if (setup->keys_given)
        return cdns_aws_keys_set(hunt->keys, "the provider's keys",
                                 cdns_aws_setting(setup, "access_key_id"),
                                 cdns_aws_setting(setup, "secret_access_key"),
                                 cdns_aws_setting(setup, "session_token"), err);
    bool chosen = cdns_aws_setting(setup, "profile") != NULL;
    if (!chosen && (variable(hunt, "AWS_ACCESS_KEY_ID") || variable(hunt, "AWS_SECRET_ACCESS_KEY")))
        return from_environment(hunt, err);
    CDNS_TRY(cdns_aws_read_profiles(setup, &hunt->profiles, err));
    if (!cdns_profiles_have(&hunt->profiles, setup->profile) &&
        (chosen || !cdns_equal(setup->profile, "default")))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "there is no AWS profile \"%s\" in %s or %s", setup->profile,
                         shown(setup->credentials_file), shown(setup->config_file));
    bool own = has_own_source(hunt, setup->profile);
    if (get(hunt, setup->profile, "role_arn") || (chosen && own))
        return from_profile(hunt, setup->profile, err);
    if (variable(hunt, "AWS_WEB_IDENTITY_TOKEN_FILE"))
        return from_web_identity(hunt, err);
    return own ? from_profile(hunt, setup->profile, err) : from_machine(hunt, err);
}

clouddns_status cdns_aws_find_keys(cdns_aws *aws, clouddns_context *context, cdns_aws_keys *keys,
                                   clouddns_error **err)
{
    search hunt = {.aws = aws, .context = context, .keys = keys};
    clouddns_status status = from_anywhere(&hunt, err);
    cdns_profiles_free(&hunt.profiles);
    cdns_aws_role role = {cdns_aws_setting(&aws->setup, "role_arn"),
                          cdns_aws_setting(&aws->setup, "external_id"),
                          cdns_aws_setting(&aws->setup, "role_session_name")};
    return status || !role.arn ? status : cdns_aws_assume_role(aws, context, &role, keys, err);
}
