/* Validates credentials, caches them, and refreshes them before they expire. */
#include <string.h>
#include <time.h>

#include "base/file.h"
#include "base/text.h"
#include "net/timestamp.h"
#include "provider/aws/credentials.h"

enum {
    REFRESH_AHEAD_MS = 15 * 60 * 1000,
    GIVE_UP_AHEAD_MS = 10 * 60 * 1000,
    RETRY_DELAY_MS = 30 * 1000,
    TOKEN_LIMIT = 1 << 20,
};

/* Not the monotonic clock, which stops while a laptop sleeps. */
static int64_t wall_clock_ms(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static int64_t minimum(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

void cdns_aws_keys_clear(cdns_aws_keys *keys)
{
    cdns_buf_wipe(&keys->id);
    cdns_buf_wipe(&keys->secret);
    cdns_buf_wipe(&keys->token);
    *keys = (cdns_aws_keys){0};
}

/* A secret mounted from a file often ends in a newline. False if it is not one word. */
static bool add_word(cdns_buf *out, const char *text)
{
    size_t length = text ? cdns_trim(&text, strlen(text)) : 0;
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] <= ' ' || (unsigned char)text[i] > '~')
            return false;
    cdns_buf_add_bytes(out, text, length);
    return true;
}

clouddns_status cdns_aws_keys_set(cdns_aws_keys *keys, const char *origin, const char *id,
                                  const char *secret, const char *token, clouddns_error **err)
{
    cdns_aws_keys_clear(keys);
    if (!add_word(&keys->id, id) || !add_word(&keys->secret, secret) ||
        !add_word(&keys->token, token))
        return cdns_fail(
            err, CLOUDDNS_ERR_CREDENTIALS,
            "%s: a key or token contains a space or a character that is not printable ASCII",
            origin);
    if (keys->id.failed || keys->secret.failed || keys->token.failed)
        return cdns_no_memory(err);
    if (!keys->id.length || !keys->secret.length)
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "%s: the %s is missing", origin,
                         keys->id.length ? "secret access key" : "access key id");
    return CLOUDDNS_OK;
}

clouddns_status cdns_aws_keys_from_tree(const cdns_aws *aws, const json_t *tree, const char *origin,
                                        cdns_aws_keys *keys, clouddns_error **err)
{
    const char *token = cdns_json_text(tree, "SessionToken");
    CDNS_TRY(cdns_aws_keys_set(keys, origin, cdns_json_text(tree, "AccessKeyId"),
                               cdns_json_text(tree, "SecretAccessKey"),
                               token ? token : cdns_json_text(tree, "Token"), err));
    const char *expiration = cdns_json_text(tree, "Expiration");
    int64_t seconds = 0;
    if (!expiration)
        return CLOUDDNS_OK;
    if (!cdns_timestamp_parse(expiration, &seconds))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "%s: Expiration is not an RFC 3339 time",
                         origin);
    keys->expires = true;
    keys->lifetime_ms = (seconds - aws->skew) * 1000 - wall_clock_ms();
    return CLOUDDNS_OK;
}

clouddns_status cdns_aws_keys_from_json(const cdns_aws *aws, const cdns_buf *text,
                                        const char *origin, bool versioned, cdns_aws_keys *keys,
                                        clouddns_error **err)
{
    json_t *tree = NULL;
    CDNS_TRY(cdns_json_parse(cdns_buf_text(text), text->length, origin, CLOUDDNS_ERR_CREDENTIALS,
                             &tree, err));
    clouddns_status status;
    if (versioned && json_integer_value(json_object_get(tree, "Version")) != 1)
        status = cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "%s: \"Version\" must be 1", origin);
    else
        status = cdns_aws_keys_from_tree(aws, tree, origin, keys, err);
    json_decref(tree);
    return status;
}

clouddns_status cdns_aws_read_token(const char *path, cdns_buf *out, clouddns_error **err)
{
    cdns_buf text = {0};
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_file_read_text(path, TOKEN_LIMIT, &text, &cause);
    const char *token = cdns_buf_text(&text);
    size_t length = cdns_trim(&token, text.length);
    if (!status && !length)
        status = cdns_fail(&cause, CLOUDDNS_ERR_CREDENTIALS, "%s is empty", path);
    if (!status) {
        cdns_buf_add_bytes(out, token, length);
        status = cdns_buf_check(out, &cause);
    }
    cdns_buf_wipe(&text);
    bool keep_status = !status || cdns_status_is_fatal(status);
    return cdns_error_pass(err, keep_status ? status : CLOUDDNS_ERR_CREDENTIALS, cause);
}

static void cache_keys(cdns_aws *aws, const cdns_aws_keys *keys)
{
    cdns_aws_keys_clear(&aws->keys);
    aws->keys = *keys;
    aws->generation++;
    int64_t now = wall_clock_ms();
    int64_t lifetime = keys->lifetime_ms;
    if (!keys->expires) {
        aws->refresh_at_ms = aws->usable_until_ms = INT64_MAX;
    } else if (lifetime <= 0) {
        /* The local clock may be wrong, so use the keys and let AWS check them. */
        aws->refresh_at_ms = aws->usable_until_ms = now + RETRY_DELAY_MS;
    } else {
        aws->refresh_at_ms = now + lifetime - minimum(REFRESH_AHEAD_MS, lifetime / 2);
        aws->usable_until_ms = now + lifetime - minimum(GIVE_UP_AHEAD_MS, lifetime / 8);
    }
}

clouddns_status cdns_aws_refresh_keys(cdns_aws *aws, clouddns_context *context,
                                      clouddns_error **err)
{
    if (wall_clock_ms() < aws->refresh_at_ms)
        return CLOUDDNS_OK;
    cdns_aws_keys keys = {0};
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_aws_find_keys(aws, context, &keys, &cause);
    if (!status) {
        cache_keys(aws, &keys);
        return cdns_error_pass(err, status, cause);
    }
    cdns_aws_keys_clear(&keys);
    if (cdns_status_is_fatal(status))
        return cdns_error_pass(err, status, cause);
    if (wall_clock_ms() < aws->usable_until_ms) {
        cdns_log(context, CLOUDDNS_LEVEL_WARNING,
                 "the AWS keys still work, but were not renewed: %s",
                 clouddns_error_message(cause));
        aws->refresh_at_ms = minimum(wall_clock_ms() + RETRY_DELAY_MS, aws->usable_until_ms);
        return cdns_error_pass(err, CLOUDDNS_OK, cause);
    }
    /* The caller would take any other status as an error of the requested zone or record. */
    return cdns_error_pass(err, status == CLOUDDNS_ERR_RETRY ? status : CLOUDDNS_ERR_CREDENTIALS,
                           cause);
}
