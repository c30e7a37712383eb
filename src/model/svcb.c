/* Services return these values in their own order and quoting, so they need a canonical form. The
 * checks are those for which a name server refuses a whole zone file. */
#include "model/svcb.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "model/name.h"
#include "model/rdata_fields.h"

enum {
    MANDATORY,
    ALPN,
    NO_DEFAULT_ALPN,
    PORT,
    IPV4_HINT,
    ECH,
    IPV6_HINT,
    DOH_PATH,
    OHTTP,
    NAMED_KEYS,
    MAX_PARAMS = 32
};

static const char *const key_names[NAMED_KEYS] = {"mandatory", "alpn",     "no-default-alpn",
                                                  "port",      "ipv4hint", "ech",
                                                  "ipv6hint",  "dohpath",  "ohttp"};

typedef struct {
    unsigned key;
    cdns_buf value;
} param;

typedef struct {
    param items[MAX_PARAMS];
    size_t count;
} params;

/* As keyNNN, a key up to ipv6hint would have a binary value, which is not supported. */
static bool parse_key(const char *text, size_t length, unsigned *key)
{
    char word[CDNS_WORD_SIZE];
    if (length >= sizeof word)
        return false;
    (void)snprintf(word, sizeof word, "%.*s", (int)length, text);
    for (*key = 0; *key < NAMED_KEYS; ++*key)
        if (cdns_equal_nocase(word, key_names[*key]))
            return true;
    uint64_t number = 0;
    bool valid = cdns_parse_uint(cdns_after(word, "key"), UINT16_MAX - 1, &number);
    *key = (unsigned)number;
    return valid && number > IPV6_HINT;
}

static void add_key(unsigned key, cdns_buf *out)
{
    if (key < NAMED_KEYS)
        cdns_buf_add(out, key_names[key]);
    else
        cdns_buf_printf(out, "key%u", key);
}

static const param *find_param(const params *all, unsigned key)
{
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].key == key)
            return &all->items[i];
    return NULL;
}

static int compare_params(const void *left, const void *right)
{
    return (int)((const param *)left)->key - (int)((const param *)right)->key;
}

static const char *parse_params(const char *text, params *all)
{
    while (*text) {
        size_t length = strcspn(text, "= \t\r\n");
        unsigned key;
        if (!parse_key(text, length, &key))
            return "it has an unknown parameter; use mandatory, alpn, no-default-alpn, port, "
                   "ipv4hint, ech, ipv6hint, dohpath, ohttp, or key9 and above";
        if (find_param(all, key))
            return "it has a parameter twice";
        if (all->count == MAX_PARAMS)
            return "it has more than 32 parameters";
        param *added = &all->items[all->count++];
        added->key = key;
        text += length + (text[length] == '=');
        const char *error = cdns_rdata_add_string(&text, &added->value);
        if (error)
            return error;
    }
    qsort(all->items, all->count, sizeof *all->items, compare_params);
    return NULL;
}

static const char *add_mandatory(const params *all, const char *list, cdns_buf *out)
{
    bool listed[MAX_PARAMS] = {false};
    do {
        size_t length = strcspn(list, ",");
        unsigned key;
        const param *found = parse_key(list, length, &key) ? find_param(all, key) : NULL;
        if (!found || key == MANDATORY || listed[found - all->items])
            return "mandatory must list other parameters of the record, each once";
        listed[found - all->items] = true;
        list += length;
    } while (*list++);
    char separator = '=';
    for (size_t i = 0; i < all->count; i++) {
        if (listed[i]) {
            cdns_buf_add_char(out, separator);
            add_key(all->items[i].key, out);
            separator = ',';
        }
    }
    return NULL;
}

static const char *add_hints(cdns_type type, const char *list, cdns_buf *out)
{
    char separator = '=';
    do {
        char address[CDNS_WORD_SIZE];
        size_t length = strcspn(list, ",");
        (void)snprintf(address, sizeof address, "%.*s", length < sizeof address ? (int)length : 0,
                       list);
        cdns_buf_add_char(out, separator);
        separator = ',';
        if (cdns_rdata_add_address(type, address, out))
            return "ipv4hint and ipv6hint take addresses of their family, separated by commas";
        list += length;
    } while (*list++);
    return NULL;
}

static bool is_protocol_list(const char *list)
{
    do {
        size_t length = strcspn(list, ",\\");
        if (length == 0 || length > CDNS_MAX_STRING_LENGTH || list[length] == '\\')
            return false;
        list += length;
    } while (*list++);
    return true;
}

static bool is_base64(const char *text)
{
    size_t length = strlen(text);
    size_t data = strcspn(text, "=");
    return data > 0 && length % 4 == 0 && length - data <= 2 &&
           strspn(text + data, "=") == length - data && cdns_is_made_of(text, "+/=");
}

static const char *check_text_value(const params *all, unsigned key, const char *value)
{
    if (key == ALPN && !is_protocol_list(value))
        return "alpn takes protocol ids separated by commas, such as h2,h3";
    if ((key == NO_DEFAULT_ALPN || key == OHTTP) && *value)
        return "no-default-alpn and ohttp take no value";
    if (key == NO_DEFAULT_ALPN && !find_param(all, ALPN))
        return "no-default-alpn needs alpn";
    if (key == ECH && !is_base64(value))
        return "ech takes base64 text";
    if (key == DOH_PATH && (*value != '/' || !strstr(value, "{?dns}") || !cdns_is_utf8(value)))
        return "dohpath takes a path that contains {?dns}";
    return NULL;
}

static const char *add_param(const params *all, const param *item, cdns_buf *out)
{
    const char *value = cdns_buf_text(&item->value);
    cdns_buf_add_char(out, ' ');
    add_key(item->key, out);
    if (item->key == MANDATORY)
        return add_mandatory(all, value, out);
    if (item->key == IPV4_HINT || item->key == IPV6_HINT)
        return add_hints(item->key == IPV4_HINT ? CDNS_A : CDNS_AAAA, value, out);
    if (item->key == PORT) {
        uint64_t port;
        if (!cdns_parse_uint(value, UINT16_MAX, &port))
            return "port takes a number from 0 to 65535";
        cdns_buf_printf(out, "=%u", (unsigned)port);
    } else if (*value) {
        cdns_buf_add_char(out, '=');
        cdns_rdata_add_quoted(value, item->value.length, out);
    }
    return check_text_value(all, item->key, value);
}

const char *cdns_svcb_add_canonical(const cdns_type_info *info, const char *text, bool from_user,
                                    cdns_buf *out)
{
    uint64_t priority;
    char host[CDNS_NAME_SIZE];
    if (!cdns_rdata_add_number(&text, UINT16_MAX, &priority, out) ||
        !cdns_rdata_next_word(&text, host, sizeof host) || strchr(host, '='))
        return info->usage;
    if (priority == 0 && *text)
        return "priority 0 is the alias mode, which takes no parameters";
    params all = {0};
    const char *error = cdns_rdata_add_host(host, from_user, true, out);
    error = error ? error : parse_params(text, &all);
    for (size_t i = 0; !error && i < all.count; i++)
        error = add_param(&all, &all.items[i], out);
    for (size_t i = 0; i < all.count; i++) {
        out->failed |= all.items[i].value.failed;
        cdns_buf_free(&all.items[i].value);
    }
    return error;
}
