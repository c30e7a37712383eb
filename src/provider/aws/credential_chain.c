/* The places where keys may be, in the SDKs' order. One that is set up and fails is an error. */
#include "base/text.h"
#include "net/process.h"
#include "provider/aws/credentials.h"

enum {
    MAX_ROLE_CHAIN = 16
};

typedef struct {
    cdns_aws *aws;
    clouddns_context *context;
    cdns_profiles profiles;
    cdns_aws_keys *keys;
} credential_chain;

static const char *variable(const credential_chain *chain, const char *name)
{
    return cdns_aws_variable(&chain->aws->config, name);
}

static const char *get(const credential_chain *chain, const char *profile, const char *key)
{
    return cdns_profiles_get(&chain->profiles, profile, key);
}

static clouddns_status from_host(credential_chain *chain, clouddns_error **err)
{
    clouddns_credentials given = {0};
    clouddns_status status =
        cdns_host_credentials_fetch(chain->aws->host, chain->context, &given, err);
    if (!status)
        status = cdns_aws_keys_set(chain->keys, "the credentials callback", given.access_key_id,
                                   given.secret_access_key, given.session_token, err);
    chain->keys->expires = given.expires_in_ms && given.expires_in_ms < INT64_MAX / 2;
    chain->keys->lifetime_ms = (int64_t)given.expires_in_ms;
    cdns_credentials_clear(&given);
    return status;
}

static clouddns_status from_environment(credential_chain *chain, clouddns_error **err)
{
    return cdns_aws_keys_set(chain->keys, "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
                             variable(chain, "AWS_ACCESS_KEY_ID"),
                             variable(chain, "AWS_SECRET_ACCESS_KEY"),
                             variable(chain, "AWS_SESSION_TOKEN"), err);
}

static clouddns_status from_process(credential_chain *chain, const char *command,
                                    clouddns_error **err)
{
    cdns_list words = {0};
    cdns_buf output = {0};
    clouddns_status status = cdns_split_command(command, &chain->profiles.arena, &words, err);
    if (!status)
        status = cdns_process_run(chain->context, cdns_list_strings(&words), NULL, &output, err);
    if (!status)
        status = cdns_aws_keys_from_json(chain->aws, &output, cdns_list_at(&words, 0), true,
                                         chain->keys, err);
    if (status)
        cdns_error_prefix(err, "credential_process");
    cdns_buf_wipe(&output);
    cdns_list_free(&words);
    return status;
}

static bool has_keys(const credential_chain *chain, const char *profile)
{
    return get(chain, profile, "aws_access_key_id") || get(chain, profile, "aws_secret_access_key");
}

static bool has_sso(const credential_chain *chain, const char *profile)
{
    return get(chain, profile, "sso_session") || get(chain, profile, "sso_start_url");
}

static bool has_own_source(const credential_chain *chain, const char *profile)
{
    return has_keys(chain, profile) || has_sso(chain, profile) ||
           get(chain, profile, "credential_process");
}

static clouddns_status from_own_source(credential_chain *chain, const char *profile,
                                       clouddns_error **err)
{
    if (has_keys(chain, profile))
        return cdns_aws_keys_set(chain->keys, "its keys", get(chain, profile, "aws_access_key_id"),
                                 get(chain, profile, "aws_secret_access_key"),
                                 get(chain, profile, "aws_session_token"), err);
    if (get(chain, profile, "credential_process"))
        return from_process(chain, get(chain, profile, "credential_process"), err);
    if (has_sso(chain, profile))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "it signs in by SSO; use another profile with `credential_process = aws "
                         "configure export-credentials --profile %s`",
                         profile);
    return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "it %s",
                     cdns_profiles_have(&chain->profiles, profile) ? "holds no credentials"
                                                                   : "does not exist");
}

static clouddns_status from_named_source(credential_chain *chain, const char *source,
                                         clouddns_error **err)
{
    if (cdns_equal_nocase(source, "Environment"))
        return from_environment(chain, err);
    if (cdns_equal_nocase(source, "EcsContainer"))
        return cdns_aws_container_keys(chain->aws, chain->context, chain->keys, err);
    if (cdns_equal_nocase(source, "Ec2InstanceMetadata"))
        return cdns_aws_instance_keys(chain->aws, chain->context, chain->keys, err);
    return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                     "credential_source must be Environment, EcsContainer or Ec2InstanceMetadata");
}

/* Follows source_profile to where keys come from, listing in `roles` the profiles on the way. */
static clouddns_status find_first_keys(credential_chain *chain, const char **profile,
                                       const char **roles, clouddns_error **err)
{
    for (size_t count = 0;; count++) {
        const char *name = *profile;
        /* As a source, a profile's own keys win over its role, so it can be its own source. */
        if (!get(chain, name, "role_arn") || (count && has_keys(chain, name)))
            return from_own_source(chain, name, err);
        if (count == MAX_ROLE_CHAIN || cdns_strings_have(roles, name))
            return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "source_profile goes round in a loop");
        roles[count] = name;
        const char *parent = get(chain, name, "source_profile");
        const char *source = get(chain, name, "credential_source");
        if (!!parent + !!source + !!get(chain, name, "web_identity_token_file") != 1)
            return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                             "role_arn needs exactly one of source_profile, credential_source and "
                             "web_identity_token_file");
        if (!parent)
            return source ? from_named_source(chain, source, err) : CLOUDDNS_OK;
        *profile = parent;
    }
}

static clouddns_status from_profile(credential_chain *chain, const char *profile,
                                    clouddns_error **err)
{
    const char *roles[MAX_ROLE_CHAIN + 1] = {0};
    clouddns_status status = find_first_keys(chain, &profile, roles, err);
    for (size_t left = cdns_strings_count(roles); !status && left; left--) {
        profile = roles[left - 1];
        cdns_aws_role role = {get(chain, profile, "role_arn"), get(chain, profile, "external_id"),
                              get(chain, profile, "role_session_name"),
                              get(chain, profile, "duration_seconds"),
                              get(chain, profile, "web_identity_token_file")};
        if (get(chain, profile, "mfa_serial"))
            status = cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                               "it needs an MFA code; use a credential_process that asks for one");
        else
            status = cdns_aws_assume_role(chain->aws, chain->context, &role, chain->keys, err);
    }
    if (status)
        cdns_error_prefix(err, "AWS profile \"%s\"", profile);
    return status;
}

static clouddns_status from_web_identity(credential_chain *chain, clouddns_error **err)
{
    cdns_aws_role role = {.arn = variable(chain, "AWS_ROLE_ARN"),
                          .session_name = variable(chain, "AWS_ROLE_SESSION_NAME"),
                          .token_file = variable(chain, "AWS_WEB_IDENTITY_TOKEN_FILE")};
    if (!role.arn)
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "AWS_WEB_IDENTITY_TOKEN_FILE is set, but AWS_ROLE_ARN is not");
    return cdns_aws_assume_role(chain->aws, chain->context, &role, chain->keys, err);
}

static const char *display_path(const char *path)
{
    return path ? path : "(no HOME)";
}

static clouddns_status from_metadata(credential_chain *chain, clouddns_error **err)
{
    const cdns_aws_config *config = &chain->aws->config;
    clouddns_error *cause = NULL;
    clouddns_status status =
        cdns_aws_container_keys(chain->aws, chain->context, chain->keys, &cause);
    if (status == CLOUDDNS_ERR_NOT_FOUND) {
        cdns_error_clear(&cause);
        status = cdns_aws_instance_keys(chain->aws, chain->context, chain->keys, &cause);
    }
    if (status == CLOUDDNS_ERR_NOT_FOUND)
        cdns_error_prefix(
            &cause,
            "no AWS credentials were found. Tried AWS_ACCESS_KEY_ID (not set), "
            "AWS_WEB_IDENTITY_TOKEN_FILE (not "
            "set), the profile \"%s\" in %s and %s (no keys), "
            "AWS_CONTAINER_CREDENTIALS_* (not set), and the instance metadata service",
            config->profile, display_path(config->credentials_file),
            display_path(config->config_file));
    return cdns_error_pass(err, status, cause);
}

static clouddns_status from_first_source(credential_chain *chain, clouddns_error **err)
{
    const cdns_aws_config *config = &chain->aws->config;
    if (chain->aws->host)
        return from_host(chain, err);
    if (config->keys_given)
        return cdns_aws_keys_set(chain->keys, "the provider's keys",
                                 cdns_aws_setting(config, "access_key_id"),
                                 cdns_aws_setting(config, "secret_access_key"),
                                 cdns_aws_setting(config, "session_token"), err);
    bool chosen = cdns_aws_setting(config, "profile") != NULL;
    if (!chosen &&
        (variable(chain, "AWS_ACCESS_KEY_ID") || variable(chain, "AWS_SECRET_ACCESS_KEY")))
        return from_environment(chain, err);
    CDNS_TRY(cdns_aws_read_profiles(config, &chain->profiles, err));
    if (!cdns_profiles_have(&chain->profiles, config->profile) &&
        (chosen || !cdns_equal(config->profile, "default")))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "there is no AWS profile \"%s\" in %s or %s", config->profile,
                         display_path(config->credentials_file), display_path(config->config_file));
    bool own = has_own_source(chain, config->profile);
    if (get(chain, config->profile, "role_arn") || (chosen && own))
        return from_profile(chain, config->profile, err);
    if (variable(chain, "AWS_WEB_IDENTITY_TOKEN_FILE"))
        return from_web_identity(chain, err);
    return own ? from_profile(chain, config->profile, err) : from_metadata(chain, err);
}

clouddns_status cdns_aws_find_keys(cdns_aws *aws, clouddns_context *context, cdns_aws_keys *keys,
                                   clouddns_error **err)
{
    credential_chain chain = {.aws = aws, .context = context, .keys = keys};
    clouddns_status status = from_first_source(&chain, err);
    cdns_profiles_free(&chain.profiles);
    cdns_aws_role role = {cdns_aws_setting(&aws->config, "role_arn"),
                          cdns_aws_setting(&aws->config, "external_id"),
                          cdns_aws_setting(&aws->config, "role_session_name")};
    return status || !role.arn ? status : cdns_aws_assume_role(aws, context, &role, keys, err);
}
