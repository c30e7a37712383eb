#include "source/kubernetes/template/functions.h"

#include <arpa/inet.h>

#include "base/json.h"
#include "base/text.h"
#include "source/document/document.h"

enum {
    MAX_WIDTH = 255
};

static const char *arg(const cdns_go_call *call, size_t index)
{
    return call->args[index].text;
}

static cdns_go_value fail(cdns_go_call *call, const char *error)
{
    call->error = error;
    return cdns_go_from_tree(NULL);
}

/* A text that is made from an absent value counts as absent when it is printed. */
static cdns_go_value text_result(cdns_go_call *call)
{
    if (call->text.length > CDNS_TEMPLATE_MAX_OUTPUT)
        return fail(call, "its result passes the limit of 64 KiB");
    cdns_go_value result =
        cdns_go_string(cdns_arena_strdup(call->arena, cdns_buf_text(&call->text)));
    for (size_t i = 0; i < call->count && !result.missing; i++)
        result.missing = call->args[i].missing;
    return result;
}

static cdns_go_value substring(cdns_go_call *call, const char *text, size_t length)
{
    cdns_buf_add_bytes(&call->text, text, length);
    return text_result(call);
}

static cdns_go_value go_not(cdns_go_call *call)
{
    return cdns_go_bool(!cdns_go_is_true(&call->args[0]));
}

static cdns_go_value go_len(cdns_go_call *call)
{
    size_t length = arg(call, 0) ? strlen(arg(call, 0)) : call->args[0].tree->count;
    cdns_go_value result = cdns_go_string(cdns_arena_printf(call->arena, "%zu", length));
    result.type = CDNS_GO_NUMBER;
    return result;
}

static cdns_go_value go_index(cdns_go_call *call)
{
    cdns_go_value value = call->args[0];
    for (size_t i = 1; i < call->count; i++) {
        int64_t position;
        const cdns_value *tree = value.tree;
        if (!arg(call, i) || (!tree && value.type != CDNS_GO_NIL))
            return fail(call, "it takes a list or a map, and then keys");
        bool by_position = call->args[i].type == CDNS_GO_NUMBER;
        if (!by_position && !cdns_value_is(tree, CDNS_VALUE_LIST))
            tree = cdns_value_get(tree, arg(call, i));
        else if (!cdns_go_integer(&call->args[i], &position) ||
                 !(tree = cdns_value_at(tree, (size_t)position)))
            return fail(call, "the list has no such item");
        value = cdns_go_from_tree(tree);
        value.missing =
            value.type == CDNS_GO_NIL && !call->data->missing_is_empty ? arg(call, i) : NULL;
    }
    return value;
}

static cdns_go_value go_slice(cdns_go_call *call)
{
    const cdns_value *list = call->args[0].tree;
    int64_t length = (int64_t)(list ? list->count : strlen(arg(call, 0)));
    int64_t bounds[] = {0, length};
    for (size_t i = 1; i < call->count; i++)
        if (!cdns_go_integer(&call->args[i], &bounds[i - 1]))
            return fail(call, "its bounds must be whole numbers");
    if (bounds[0] < 0 || bounds[0] > bounds[1] || bounds[1] > length ||
        cdns_value_is(list, CDNS_VALUE_MAP))
        return fail(call, "its bounds are outside the text or list");
    size_t count = (size_t)(bounds[1] - bounds[0]);
    if (!list)
        return substring(call, arg(call, 0) + bounds[0], count);
    cdns_value part = {CDNS_VALUE_LIST, .members = list->members + bounds[0], .count = count};
    return cdns_go_from_tree(cdns_arena_copy(call->arena, &part, sizeof part));
}

/* JSON leaves out a field that is empty, 0 or false, so nil equals those. */
static bool is_equal(const cdns_go_value *a, const cdns_go_value *b)
{
    if (a->type == CDNS_GO_NIL || b->type == CDNS_GO_NIL)
        return !cdns_go_is_true(a) && !cdns_go_is_true(b);
    return a->text && cdns_equal(a->text, b->text);
}

static cdns_go_value go_eq(cdns_go_call *call)
{
    bool equal = false;
    for (size_t i = 1; i < call->count; i++)
        equal |= is_equal(&call->args[0], &call->args[i]);
    return cdns_go_bool(equal);
}

static cdns_go_value go_ne(cdns_go_call *call)
{
    return cdns_go_bool(!is_equal(&call->args[0], &call->args[1]));
}

static int compare(const cdns_go_call *call)
{
    int64_t a;
    int64_t b;
    if (cdns_go_integer(&call->args[0], &a) && cdns_go_integer(&call->args[1], &b))
        return (a > b) - (a < b);
    return strcmp(arg(call, 0), arg(call, 1));
}

static cdns_go_value go_lt(cdns_go_call *call)
{
    return cdns_go_bool(compare(call) < 0);
}

static cdns_go_value go_le(cdns_go_call *call)
{
    return cdns_go_bool(compare(call) <= 0);
}

static cdns_go_value go_gt(cdns_go_call *call)
{
    return cdns_go_bool(compare(call) > 0);
}

static cdns_go_value go_ge(cdns_go_call *call)
{
    return cdns_go_bool(compare(call) >= 0);
}

static bool is_string(const cdns_go_value *value)
{
    return value->type == CDNS_GO_STRING || value->type == CDNS_GO_NIL;
}

static cdns_go_value go_print(cdns_go_call *call)
{
    for (size_t i = 0; i < call->count; i++) {
        if (i && !is_string(&call->args[i - 1]) && !is_string(&call->args[i]))
            cdns_buf_add_char(&call->text, ' ');
        cdns_buf_add(&call->text, arg(call, i));
    }
    return text_result(call);
}

static cdns_go_value go_println(cdns_go_call *call)
{
    for (size_t i = 0; i < call->count; i++)
        cdns_buf_printf(&call->text, "%s%s", i ? " " : "", arg(call, i));
    cdns_buf_add_char(&call->text, '\n');
    return text_result(call);
}

static size_t read_width(const char **at)
{
    size_t number = 0;
    for (; cdns_is_digit(**at) && number <= MAX_WIDTH; ++*at)
        number = number * 10 + (size_t)(**at - '0');
    return number;
}

/* Formats one value, and returns the verb's last character; NULL for a verb that we lack. */
static const char *add_formatted(const char *at, const cdns_go_value *value, cdns_buf *out)
{
    char padding = *at == '0' ? '0' : ' ';
    size_t width = read_width(&at);
    const char *text = value->type == CDNS_GO_NIL && *at == 'd' ? "0" : value->text;
    size_t length = strlen(text);
    if (*at == '.') {
        at++;
        size_t precision = read_width(&at);
        length = precision < length ? precision : length;
        if (*at != 's')
            return NULL;
    }
    if (!*at || !strchr("svdtq", *at))
        return NULL;
    for (size_t i = length; i < width; i++)
        cdns_buf_add_char(out, padding);
    if (*at == 'q')
        cdns_json_add_string(out, text);
    else
        cdns_buf_add_bytes(out, text, length);
    return at;
}

static cdns_go_value go_printf(cdns_go_call *call)
{
    size_t next = 1;
    for (const char *at = arg(call, 0); *at; at++) {
        if (*at != '%' || *++at == '%')
            cdns_buf_add_char(&call->text, *at);
        else if (next == call->count)
            return fail(call, "it has too few values for its format");
        else if (!(at = add_formatted(at, &call->args[next++], &call->text)))
            return fail(call, "it knows only %s, %v, %d, %t and %q");
    }
    return next == call->count ? text_result(call)
                               : fail(call, "it has too many values for its format");
}

static cdns_go_value go_contains(cdns_go_call *call)
{
    return cdns_go_bool(strstr(arg(call, 0), arg(call, 1)));
}

static cdns_go_value go_trim_prefix(cdns_go_call *call)
{
    const char *rest = cdns_after(arg(call, 0), arg(call, 1));
    cdns_buf_add(&call->text, rest ? rest : arg(call, 0));
    return text_result(call);
}

static cdns_go_value go_trim_suffix(cdns_go_call *call)
{
    size_t cut = cdns_ends_with(arg(call, 0), arg(call, 1)) ? strlen(arg(call, 1)) : 0;
    return substring(call, arg(call, 0), strlen(arg(call, 0)) - cut);
}

static cdns_go_value go_trim(cdns_go_call *call)
{
    const char *text = arg(call, 0);
    size_t length = cdns_trim(&text, strlen(text));
    return substring(call, text, length);
}

static cdns_go_value go_to_lower(cdns_go_call *call)
{
    for (const char *at = arg(call, 0); *at; at++)
        cdns_buf_add_char(&call->text, cdns_lower(*at));
    return text_result(call);
}

static cdns_go_value go_replace(cdns_go_call *call)
{
    const char *old = arg(call, 0);
    const char *at = arg(call, 2);
    if (!*old)
        return fail(call, "the text to replace is empty");
    for (const char *found;
         call->text.length <= CDNS_TEMPLATE_MAX_OUTPUT && (found = strstr(at, old));
         at = found + strlen(old)) {
        cdns_buf_add_bytes(&call->text, at, (size_t)(found - at));
        cdns_buf_add(&call->text, arg(call, 1));
    }
    return substring(call, at, strlen(at));
}

static cdns_go_value go_is_ipv4(cdns_go_call *call)
{
    return cdns_go_bool(inet_pton(AF_INET, arg(call, 0), &(struct in_addr){0}) == 1);
}

static cdns_go_value go_is_ipv6(cdns_go_call *call)
{
    struct in6_addr address;
    return cdns_go_bool(inet_pton(AF_INET6, arg(call, 0), &address) == 1);
}

static cdns_go_value go_is_source(cdns_go_call *call)
{
    return cdns_go_bool(cdns_equal_nocase(arg(call, 0), call->data->source));
}

static cdns_go_value go_has_key(cdns_go_call *call)
{
    if (!arg(call, 1))
        return fail(call, "it takes a map and a key");
    return cdns_go_bool(cdns_value_get(call->args[0].tree, arg(call, 1)));
}

/* As in external-dns, broken JSON gives nil. */
static cdns_go_value go_from_json(cdns_go_call *call)
{
    const cdns_value *tree;
    if (strlen(arg(call, 0)) > CDNS_TEMPLATE_MAX_OUTPUT)
        return fail(call, "its text passes the limit of 64 KiB");
    call->arena->failed |= cdns_document_parse("value.json", arg(call, 0), call->arena, &tree,
                                               NULL) == CLOUDDNS_ERR_NO_MEMORY;
    cdns_go_value value = cdns_go_from_tree(tree);
    value.exact_keys = true;
    value.missing = call->args[0].missing;
    return value;
}

const cdns_go_function *cdns_go_function_find(const char *name)
{
    static const cdns_go_function functions[] = {
        {"and", 1, CDNS_GO_MAX_ARGUMENTS, NULL, true},
        {"or", 1, CDNS_GO_MAX_ARGUMENTS, NULL, true},
        {"not", 1, 1, go_not, true},
        {"len", 1, 1, go_len, true},
        {"index", 1, CDNS_GO_MAX_ARGUMENTS, go_index, true},
        {"slice", 1, 3, go_slice, true},
        {"eq", 2, CDNS_GO_MAX_ARGUMENTS, go_eq, true},
        {"ne", 2, 2, go_ne, true},
        {"lt", 2, 2, go_lt},
        {"le", 2, 2, go_le},
        {"gt", 2, 2, go_gt},
        {"ge", 2, 2, go_ge},
        {"print", 0, CDNS_GO_MAX_ARGUMENTS, go_print},
        {"println", 0, CDNS_GO_MAX_ARGUMENTS, go_println},
        {"printf", 1, CDNS_GO_MAX_ARGUMENTS, go_printf},
        {"contains", 2, 2, go_contains},
        {"trimPrefix", 2, 2, go_trim_prefix},
        {"trimSuffix", 2, 2, go_trim_suffix},
        {"trim", 1, 1, go_trim},
        {"toLower", 1, 1, go_to_lower},
        {"replace", 3, 3, go_replace},
        {"isIPv4", 1, 1, go_is_ipv4},
        {"isIPv6", 1, 1, go_is_ipv6},
        {"isSource", 1, 1, go_is_source},
        {"hasKey", 2, 2, go_has_key, true},
        {"fromJson", 1, 1, go_from_json},
    };
    for (size_t i = 0; i < CDNS_COUNT(functions); i++)
        if (cdns_equal(name, functions[i].name))
            return &functions[i];
    return NULL;
}
