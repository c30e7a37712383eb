#include "net/url.h"

#include <arpa/inet.h>
#include <string.h>

#include "base/text.h"

static size_t host_length(const char *text)
{
    size_t length = 0;
    if (*text == '[') {
        length = 1 + strspn(text + 1, "0123456789abcdefABCDEF:.");
        return text[length] == ']' ? length + 1 : 0;
    }
    while (cdns_is_alnum(text[length]) || (text[length] && strchr("-._", text[length])))
        length++;
    return length;
}

clouddns_status cdns_url_parse(const char *text, cdns_url *out, clouddns_error **err)
{
    *out = (cdns_url){.authority = text ? cdns_after(text, "https://") : NULL};
    out->secure = out->authority != NULL;
    if (text && !out->secure)
        out->authority = cdns_after(text, "http://");
    if (!out->authority)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "a URL must start with http:// or https://");
    size_t length = host_length(out->authority);
    const char *rest = out->authority + length;
    out->port = out->secure ? 443 : 80;
    if (*rest == ':')
        for (out->port = 0, rest++; cdns_is_digit(*rest) && out->port <= 65535; rest++)
            out->port = out->port * 10 + (unsigned)(*rest - '0');
    if (!length || length >= sizeof out->host || !out->port || out->port > 65535 ||
        (*rest && *rest != '/' && *rest != '?'))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "a URL must go on with HOST[:PORT][/PATH], with no user or password");
    for (size_t i = 0; i < length; i++)
        out->host[i] = cdns_lower(out->authority[i]);
    out->path = rest;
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
    for (; *text; text++) {
        if (cdns_is_alnum(*text) || strchr("-_.~", *text))
            cdns_buf_add_char(out, *text);
        else
            cdns_buf_printf(out, "%%%02X", (unsigned char)*text);
    }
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
