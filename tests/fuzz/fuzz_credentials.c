/* Kubeconfigs, AWS's profiles, Google's credentials files and the answers that hold keys. The first
 * line names the kind. No message may repeat a value that starts with SECRET. */
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "provider/aws/credentials.h"
#include "provider/aws/profiles.h"
#include "provider/google/credentials.h"
#include "source/kubernetes/cluster/client_config.h"

static void try_kubeconfig(const char *text)
{
    cdns_client_config access = {0};
    cdns_list configs = {0};
    if (fuzz_ok(cdns_kubeconfig_parse(&access, "kube/config", text, &configs, &fuzz_error)) &&
        configs.count && fuzz_ok(cdns_kubeconfig_choose(&access, &configs, NULL, &fuzz_error))) {
        fuzz_seen.ran_out |= access.arena.failed || access.plugin.failed ||
                             access.plugin_environment.failed || access.headers.failed;
        fuzz_note(access.server);
        fuzz_note(access.token);
        fuzz_note(access.token_file);
        fuzz_note(access.transport.ca_pem);
        CDNS_EACH (const char, word, &access.plugin)
            fuzz_note(word);
    }
    cdns_list_free(&configs);
    cdns_client_config_free(&access);
}

static bool keeps_secret(clouddns_status status)
{
    REQUIRE(!strstr(clouddns_error_message(fuzz_error), "SECRET"));
    return fuzz_ok(status);
}

static void try_profiles(cdns_buf *text, bool is_config)
{
    cdns_profiles profiles = {0};
    cdns_list words = {0};
    if (keeps_secret(cdns_profiles_parse(&profiles, text, "config", is_config, &fuzz_error))) {
        fuzz_note(cdns_profiles_get(&profiles, "default", "aws_secret_access_key"));
        fuzz_note(cdns_profiles_service_endpoint(&profiles, "local", "route_53"));
        const char *const single[] = {"region", "aws_access_key_id", NULL};
        (void)keeps_secret(
            cdns_profiles_check_single_lines(&profiles, "work", single, &fuzz_error));
        const char *command = cdns_profiles_get(&profiles, "work", "credential_process");
        if (command &&
            keeps_secret(cdns_split_command(command, &profiles.arena, &words, &fuzz_error)))
            CDNS_EACH (const char, word, &words)
                fuzz_note(word);
    }
    cdns_list_free(&words);
    cdns_profiles_free(&profiles);
}

static void try_aws_keys(const cdns_buf *text)
{
    static const cdns_aws account;
    cdns_aws_keys keys = {0};
    if (keeps_secret(cdns_aws_keys_from_json(&account, text, "keys", true, &keys, &fuzz_error)))
        fuzz_note(keys.secret.data);
    cdns_aws_keys_clear(&keys);
}

static void try_google(cdns_buf *text, bool is_token)
{
    json_t *tree = NULL;
    cdns_google_token token = {0};
    keeps_secret(is_token ? cdns_google_token_parse(text->data, text->length, 1700000000, &token,
                                                    &fuzz_error)
                          : cdns_google_credentials_parse(text, "key.json", &tree, &fuzz_error));
    fuzz_note(is_token ? token.text.data : cdns_json_text(tree, "type"));
    cdns_buf_wipe(&token.text);
    json_decref(tree);
}

void fuzz_one(char *text, size_t length)
{
    const char *end = text + length;
    const char *kind = strsep(&text, "\n");
    if (!text)
        return;
    cdns_buf file = {0};
    cdns_buf_add_bytes(&file, text, (size_t)(end - text));
    if (file.failed)
        fuzz_seen.ran_out = true;
    else if (cdns_equal(kind, "kubeconfig"))
        try_kubeconfig(text);
    else if (cdns_equal(kind, "aws-keys"))
        try_aws_keys(&file);
    else if (cdns_after(kind, "aws-"))
        try_profiles(&file, cdns_equal(kind, "aws-config"));
    else
        try_google(&file, cdns_equal(kind, "google-token"));
    cdns_buf_free(&file);
}
