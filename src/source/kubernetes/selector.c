#include "source/kubernetes/selector.h"

#include <string.h>

#include "base/text.h"

static bool skip(const char **at, const char *token)
{
    const char *rest = cdns_after(*at + strspn(*at, " "), token);
    *at = rest ? rest : *at;
    return rest;
}

static const char *read_word(const char **at, cdns_arena *arena)
{
    const char *start = *at + strspn(*at, " ");
    size_t length = strcspn(start, " ,=!()<>");
    *at = start + length;
    return cdns_arena_strndup(arena, start, length);
}

static bool read_values(const char **at, bool several, cdns_arena *arena, cdns_selector *into)
{
    if (several && !skip(at, "("))
        return false;
    size_t most = several ? strcspn(*at, ")") + 1 : 1;
    const char **values = cdns_arena_alloc(arena, (most + 1) * sizeof *values);
    if (!values)
        return false;
    into->values = values;
    do
        *values++ = read_word(at, arena);
    while (several && skip(at, ","));
    return !several || skip(at, ")");
}

static bool read_requirement(const char **at, cdns_arena *arena, cdns_selector *into)
{
    into->negated = skip(at, "!");
    into->key = read_word(at, arena);
    if (!into->key || !*into->key)
        return false;
    if (into->negated)
        return true;
    into->negated = skip(at, "!=");
    if (into->negated || skip(at, "==") || skip(at, "="))
        return read_values(at, false, arena, into);
    into->negated = skip(at, "notin");
    return !(into->negated || skip(at, "in")) || read_values(at, true, arena, into);
}

static void prepend(cdns_selector *requirement, cdns_arena *arena, const cdns_selector **selector)
{
    requirement->next = *selector;
    *selector = cdns_arena_copy(arena, requirement, sizeof *requirement);
}

clouddns_status cdns_selector_parse(const char *text, cdns_arena *arena,
                                    const cdns_selector **selector, clouddns_error **err)
{
    const char *at = text;
    bool understood;
    do {
        cdns_selector requirement = {0};
        understood = read_requirement(&at, arena, &requirement);
        prepend(&requirement, arena, selector);
    } while (understood && skip(&at, ","));
    if (arena->failed)
        return cdns_no_memory(err);
    if (!understood || at[strspn(at, " ")])
        return cdns_fail(
            err, CLOUDDNS_ERR_INVALID,
            "the filter \"%s\" is not a selector; write key=value, key!=value, key, !key "
            "or key in (a,b)",
            text);
    return CLOUDDNS_OK;
}

clouddns_status cdns_selector_parse_pair(const char *text, cdns_arena *arena,
                                         const cdns_selector **selector, clouddns_error **err)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the filter \"%s\" is not key=value", text);
    cdns_selector requirement = {
        .key = cdns_arena_strndup(arena, text, (size_t)(equals - text)),
        .values = cdns_arena_strings(arena, (const char *const[]){equals + 1, NULL})};
    prepend(&requirement, arena, selector);
    return arena->failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

bool cdns_selector_matches(const cdns_selector *selector, const cdns_value *labels)
{
    for (; selector; selector = selector->next) {
        const cdns_value *label = cdns_value_get(labels, selector->key);
        bool found =
            label && (!selector->values || cdns_strings_have(selector->values, label->text));
        if (found == selector->negated)
            return false;
    }
    return true;
}

static bool expression_matches(const cdns_value *expression, const cdns_value *labels)
{
    const char *key = cdns_value_find_text(expression, "key");
    const char *operation = cdns_value_find_text(expression, "operator");
    const char *label = key ? cdns_value_text(cdns_value_get(labels, key)) : NULL;
    bool listed = false;
    CDNS_EACH_VALUE (value, cdns_value_get(expression, "values"))
        listed |= label && cdns_equal(label, value->text);
    return (cdns_equal(operation, "In") && listed) || (cdns_equal(operation, "NotIn") && !listed) ||
           (cdns_equal(operation, "Exists") && label) ||
           (cdns_equal(operation, "DoesNotExist") && !label);
}

bool cdns_labels_include(const cdns_value *labels, const cdns_value *pairs)
{
    for (size_t i = 0; i < cdns_value_count(pairs); i++)
        if (!cdns_equal(cdns_value_text(cdns_value_get(labels, pairs->members[i].key)),
                        pairs->members[i].value->text))
            return false;
    return true;
}

bool cdns_selector_value_matches(const cdns_value *selector, const cdns_value *labels)
{
    if (!cdns_labels_include(labels, cdns_value_get(selector, "matchLabels")))
        return false;
    CDNS_EACH_VALUE (expression, cdns_value_get(selector, "matchExpressions"))
        if (!expression_matches(expression, labels))
            return false;
    return selector;
}
