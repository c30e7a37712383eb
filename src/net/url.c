#include "net/url.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <openssl/crypto.h>
#include <string.h>

#include "base/text.h"

/* Returns CURLUE_OK only if the URL has a usable host and port, which are copied to `out`. */
static CURLUcode read_host_and_port(const char *text, cdns_url *out)
{
    CURLU *url = curl_url();
    char *host = NULL;
    char *port = NULL;
    uint64_t number = 0;
    CURLUcode result =
        url ? curl_url_set(url, CURLUPART_URL, text, CURLU_DISALLOW_USER) : CURLUE_OUT_OF_MEMORY;
    if (!result)
        result = curl_url_get(url, CURLUPART_HOST, &host, 0);
    if (!result)
        result = curl_url_get(url, CURLUPART_PORT, &port, CURLU_DEFAULT_PORT);
    if (!result && (strlen(host) >= sizeof out->host ||
                    !cdns_parse_uint(port, UINT16_MAX, &number) || !number))
        result = CURLUE_MALFORMED_INPUT;
    for (size_t i = 0; !result && host[i]; i++)
        out->host[i] = cdns_lower(host[i]);
    out->port = (unsigned)number;
    curl_free(host);
    curl_free(port);
    curl_url_cleanup(url);
    return result;
}

clouddns_status cdns_url_parse(const char *text, cdns_url *out, clouddns_error **err)
{
    *out = (cdns_url){.authority = text ? cdns_after(text, "https://") : NULL};
    out->secure = out->authority != NULL;
    if (text && !out->secure)
        out->authority = cdns_after(text, "http://");
    if (!out->authority)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "a URL must start with http:// or https://");
    out->path = out->authority + strcspn(out->authority, "/?#");
    CURLUcode result = read_host_and_port(text, out);
    if (result == CURLUE_OUT_OF_MEMORY)
        return cdns_no_memory(err);
    if (result || out->path == out->authority || *out->path == '#')
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "a URL must have the form SCHEME://HOST[:PORT][/PATH], with no user or "
                         "password");
    return CLOUDDNS_OK;
}

bool cdns_url_is_loopback(const cdns_url *url)
{
    unsigned char address[4];
    return cdns_equal(url->host, "localhost") || cdns_equal(url->host, "[::1]") ||
           (inet_pton(AF_INET, url->host, address) == 1 && address[0] == 127);
}

void cdns_url_add_encoded(cdns_buf *out, const char *text)
{
    char *encoded = curl_easy_escape(NULL, text, 0);
    if (!encoded) {
        out->failed = true;
        return;
    }
    cdns_buf_add(out, encoded);
    OPENSSL_cleanse(encoded, strlen(encoded)); /* A form may hold a token. */
    curl_free(encoded);
}

static void add_pair(cdns_buf *out, const char *separator, const char *key, const char *value)
{
    if (!value)
        return;
    cdns_buf_add(out, separator);
    cdns_url_add_encoded(out, key);
    cdns_buf_add_char(out, '=');
    cdns_url_add_encoded(out, value);
}

void cdns_url_add_query(cdns_buf *url, const char *key, const char *value)
{
    add_pair(url, strchr(cdns_buf_text(url), '?') ? "&" : "?", key, value);
}

void cdns_form_add(cdns_buf *form, const char *key, const char *value)
{
    add_pair(form, form->length ? "&" : "", key, value);
}
