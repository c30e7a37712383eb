#include "provider/webhook/filter.h"

#include "base/text.h"
#include "model/name.h"

/* A leading dot stands for the names below a domain, without the domain itself. */
static bool matches_any(const json_t *domains, const char *name)
{
    for (size_t i = 0; i < json_array_size(domains); i++) {
        const char *text = json_string_value(json_array_get(domains, i));
        bool below_only = text && *text == '.';
        char domain[CDNS_NAME_SIZE];
        if (text && !cdns_name_from_user(text + below_only, domain) &&
            cdns_name_within(name, domain) && !(below_only && cdns_equal(name, domain)))
            return true;
    }
    return false;
}

bool cdns_webhook_filter_excludes(const json_t *filter, const char *name)
{
    const json_t *include = json_object_get(filter, "include");
    bool narrows = false;
    for (size_t i = 0; i < json_array_size(include); i++)
        narrows |= json_string_length(json_array_get(include, i)) > 0;
    return (narrows && !matches_any(include, name)) ||
           matches_any(json_object_get(filter, "exclude"), name);
}
