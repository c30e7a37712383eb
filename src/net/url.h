/* Building and checking URLs and forms. */
#ifndef CDNS_NET_URL_H
#define CDNS_NET_URL_H

#include "base/buf.h"

typedef struct {
    bool secure;
    char host[256]; /* in lower case; an IPv6 address keeps its brackets */
    unsigned port;
    const char *authority; /* the host and port as typed; it ends where the path starts */
    const char *path;      /* the rest of the text, perhaps empty */
} cdns_url;

/* Accepts only http and https, with no user or password. The error does not quote the URL. */
clouddns_status cdns_url_parse(const char *text, cdns_url *out, clouddns_error **err);
bool cdns_url_is_loopback(const cdns_url *url);

/* Appends percent-encoded text: every byte except `A-Za-z0-9-_.~` becomes upper-case %XX. */
void cdns_url_add_encoded(cdns_buf *out, const char *text);

/* Adds `?key=value` or `&key=value` to a URL; nothing for a NULL value. */
void cdns_url_add_query(cdns_buf *url, const char *key, const char *value);

/* Adds `key=value` to a form, after `&` unless it is the first; nothing for a NULL value. */
void cdns_form_add(cdns_buf *form, const char *key, const char *value);

#endif
