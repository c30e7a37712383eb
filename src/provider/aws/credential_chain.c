/* The sources of credentials, in botocore's order, so that we act as the same identity as the AWS
 * CLI. A source that is configured and fails is an error: the next one is never tried. */
#include <unistd.h>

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

/* Where a profile's own credentials come from, in order of precedence. */
typedef enum {
    SOURCE_WEB_IDENTITY,
    SOURCE_SSO,
    SOURCE_CREDENTIALS_FILE,
    SOURCE_LOGIN,
    SOURCE_PROCESS,
    SOURCE_CONFIG_FILE,
    SOURCE_INCOMPLETE_SSO,
    SOURCE_NONE,
} profile_source;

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

static const char *either(const char *first, const char *second)
{
    return first && *first ? first : second;
}

static clouddns_status from_environment(credential_chain *chain, clouddns_error **err)
{
    return cdns_aws_keys_set(
        chain->keys, "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
        variable(chain, "AWS_ACCESS_KEY_ID"), variable(chain, "AWS_SECRET_ACCESS_KEY"),
        either(variable(chain, "AWS_SESSION_TOKEN"), variable(chain, "AWS_SECURITY_TOKEN")), err);
}

/* All keys come from one file: an old token in the other one must not be mixed in. */
static clouddns_status from_file(credential_chain *chain, cdns_profile_file file,
                                 const char *profile, clouddns_error **err)
{
    const cdns_profiles *profiles = &chain->profiles;
    return cdns_aws_keys_set(
        chain->keys, "its keys", cdns_profiles_find(profiles, file, profile, "aws_access_key_id"),
        cdns_profiles_find(profiles, file, profile, "aws_secret_access_key"),
        either(cdns_profiles_find(profiles, file, profile, "aws_session_token"),
               cdns_profiles_find(profiles, file, profile, "aws_security_token")),
        err);
}

static clouddns_status from_program(credential_chain *chain, const char *const *argv,
                                    const char *const *environment, clouddns_error **err)
{
    cdns_buf output = {0};
    clouddns_status status = cdns_process_run(chain->context, argv, environment, &output, err);
    if (!status)
        status = cdns_aws_keys_from_json(chain->aws, &output, argv[0], true, chain->keys, err);
    cdns_buf_wipe(&output);
    return status;
}

static clouddns_status from_process(credential_chain *chain, const char *profile,
                                    clouddns_error **err)
{
    cdns_buf command = {0};
    cdns_list words = {0};
    cdns_profiles_add_lines(&chain->profiles, profile, "credential_process", &command);
    clouddns_status status = cdns_buf_check(&command, err);
    if (!status)
        status = cdns_split_command(cdns_buf_text(&command), &chain->profiles.arena, &words, err);
    if (!status)
        status = from_program(chain, cdns_list_strings(&words), NULL, err);
    if (status)
        cdns_error_prefix(err, "credential_process");
    cdns_list_free(&words);
    cdns_buf_wipe(&command);
    return status;
}

/* The AWS CLI owns the cached tokens of `aws sso login` and `aws login`, and refreshes them. */
static clouddns_status from_aws_cli(credential_chain *chain, const char *profile, const char *login,
                                    clouddns_error **err)
{
    /* The CLI would assume that role, where only the login's own credentials are wanted. */
    if (get(chain, profile, "role_arn"))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "it has keys, a role and a login; move the login to its own profile");
    const char *option = cdns_arena_printf(&chain->profiles.arena, "--profile=%s", profile);
    if (!option)
        return cdns_no_memory(err);
    const char *argv[] = {"aws",  "configure",        "export-credentials",
                          option, "--format=process", NULL};
    clouddns_status status = from_program(chain, argv, chain->aws->config.environment, err);
    if (status == CLOUDDNS_ERR_CREDENTIALS)
        cdns_error_prefix(err, "it needs version 2 of the AWS CLI, and a current 'aws %s %s'",
                          login, option);
    return status;
}

static clouddns_status from_web_identity(credential_chain *chain, const char *profile,
                                         bool use_variables, clouddns_error **err)
{
    cdns_aws_role role = {.arn = get(chain, profile, "role_arn"),
                          .session_name = get(chain, profile, "role_session_name"),
                          .duration_seconds = get(chain, profile, "duration_seconds"),
                          .token_file = get(chain, profile, "web_identity_token_file")};
    if (use_variables) {
        role.arn = either(variable(chain, "AWS_ROLE_ARN"), role.arn);
        role.session_name = either(variable(chain, "AWS_ROLE_SESSION_NAME"), role.session_name);
        role.token_file = either(variable(chain, "AWS_WEB_IDENTITY_TOKEN_FILE"), role.token_file);
    }
    if (!role.arn)
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "a web identity token file is set, but AWS_ROLE_ARN or role_arn is not");
    return cdns_aws_assume_role(chain->aws, chain->context, &role, chain->keys, err);
}

/* An empty value counts, so that it gives an error and not another identity. */
static bool has(const credential_chain *chain, const char *profile, const char *key)
{
    return cdns_profiles_find(&chain->profiles, CDNS_EITHER_FILE, profile, key) != NULL;
}

static bool has_key_id(const credential_chain *chain, cdns_profile_file file, const char *profile)
{
    return cdns_profiles_find(&chain->profiles, file, profile, "aws_access_key_id") != NULL;
}

static bool has_keys(const credential_chain *chain, const char *profile)
{
    return has(chain, profile, "aws_access_key_id") || has(chain, profile, "aws_secret_access_key");
}

static bool assumes_role(const credential_chain *chain, const char *profile)
{
    return has(chain, profile, "role_arn") && !get(chain, profile, "web_identity_token_file");
}

static profile_source source_of(const credential_chain *chain, const char *profile)
{
    if (get(chain, profile, "web_identity_token_file"))
        return SOURCE_WEB_IDENTITY;
    if (has(chain, profile, "sso_account_id") || has(chain, profile, "sso_role_name"))
        return SOURCE_SSO;
    if (has_key_id(chain, CDNS_CREDENTIALS_FILE, profile))
        return SOURCE_CREDENTIALS_FILE;
    if (has(chain, profile, "login_session"))
        return SOURCE_LOGIN;
    if (has(chain, profile, "credential_process"))
        return SOURCE_PROCESS;
    if (has_keys(chain, profile))
        return SOURCE_CONFIG_FILE;
    if (has(chain, profile, "sso_session") || has(chain, profile, "sso_start_url"))
        return SOURCE_INCOMPLETE_SSO;
    return SOURCE_NONE;
}

static clouddns_status from_own_source(credential_chain *chain, const char *profile,
                                       clouddns_error **err)
{
    switch (source_of(chain, profile)) {
    case SOURCE_WEB_IDENTITY:
        return from_web_identity(chain, profile, false, err);
    case SOURCE_SSO:
        return from_aws_cli(chain, profile, "sso login", err);
    case SOURCE_CREDENTIALS_FILE:
        return from_file(chain, CDNS_CREDENTIALS_FILE, profile, err);
    case SOURCE_LOGIN:
        return from_aws_cli(chain, profile, "login", err);
    case SOURCE_PROCESS:
        return from_process(chain, profile, err);
    case SOURCE_CONFIG_FILE:
        return from_file(chain, CDNS_CONFIG_FILE, profile, err);
    case SOURCE_INCOMPLETE_SSO:
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "it uses SSO, but has no sso_account_id and sso_role_name");
    case SOURCE_NONE:
        break;
    }
    return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "it %s",
                     cdns_profiles_have(&chain->profiles, profile) ? "has no credentials"
                                                                   : "does not exist");
}

static clouddns_status check_single_lines(const credential_chain *chain, const char *profile,
                                          clouddns_error **err)
{
    static const char *const keys[] = {"aws_access_key_id",
                                       "aws_secret_access_key",
                                       "aws_session_token",
                                       "role_arn",
                                       "source_profile",
                                       "credential_source",
                                       "external_id",
                                       "role_session_name",
                                       "duration_seconds",
                                       "web_identity_token_file",
                                       NULL};
    return cdns_profiles_check_single_lines(&chain->profiles, profile, keys, err);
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
        CDNS_TRY(check_single_lines(chain, name, err));
        /* As a source, a profile's own keys win over its role, so it can be its own source. */
        if (!assumes_role(chain, name) || (count && has_keys(chain, name)))
            return from_own_source(chain, name, err);
        if (count == MAX_ROLE_CHAIN || cdns_strings_have(roles, name))
            return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "source_profile forms a loop");
        if (!get(chain, name, "role_arn"))
            return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "role_arn is empty");
        roles[count] = name;
        const char *parent = get(chain, name, "source_profile");
        const char *source = get(chain, name, "credential_source");
        if (!parent == !source)
            return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                             "role_arn needs exactly one of source_profile, credential_source and "
                             "web_identity_token_file");
        if (!parent)
            return from_named_source(chain, source, err);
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
                              get(chain, profile, "duration_seconds")};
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
            "AWS_WEB_IDENTITY_TOKEN_FILE (not set), the profile \"%s\" in %s and %s (no keys), "
            "AWS_CONTAINER_CREDENTIALS_* (not set), and the instance metadata service",
            config->profile, display_path(config->credentials_file),
            display_path(config->config_file));
    return cdns_error_pass(err, status, cause);
}

/* The AWS CLI still reads the files of older tools, before it uses the machine's role. */
static clouddns_status from_legacy_files_or_metadata(credential_chain *chain, clouddns_error **err)
{
    const cdns_aws_config *config = &chain->aws->config;
    if (variable(chain, "AWS_CREDENTIAL_FILE"))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "AWS_CREDENTIAL_FILE is not supported; unset it, or use a profile");
    for (size_t i = 0; i < CDNS_COUNT(config->boto_files); i++) {
        if (!config->boto_files[i] || access(config->boto_files[i], R_OK) != 0)
            continue;
        cdns_profiles_free(&chain->profiles);
        CDNS_TRY(cdns_profiles_read(&chain->profiles, config->boto_files[i], false, err));
        if (!has_key_id(chain, CDNS_CREDENTIALS_FILE, "Credentials"))
            continue;
        clouddns_status status = from_file(chain, CDNS_CREDENTIALS_FILE, "Credentials", err);
        if (status)
            cdns_error_prefix(err, "%s", config->boto_files[i]);
        return status;
    }
    return from_metadata(chain, err);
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
    CDNS_TRY(check_single_lines(chain, config->profile, err));
    profile_source source = source_of(chain, config->profile);
    if (assumes_role(chain, config->profile))
        return from_profile(chain, config->profile, err);
    if (!chosen &&
        (variable(chain, "AWS_WEB_IDENTITY_TOKEN_FILE") || source == SOURCE_WEB_IDENTITY))
        return from_web_identity(chain, config->profile, true, err);
    return source == SOURCE_NONE ? from_legacy_files_or_metadata(chain, err)
                                 : from_profile(chain, config->profile, err);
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
