/* Part of the extension module. One call into C adds many endpoints, because converting the
 * arguments of each call costs many times more than the adding. */
#include <clouddns/clouddns.h>
#include <string.h>

static const char *take_strings(const char *text, uint32_t count, const char ***next)
{
    for (; count > 0; count--, text += strlen(text) + 1)
        *(*next)++ = text;
    *(*next)++ = NULL;
    return text;
}

/* `text` holds each endpoint's name, targets and settings, each ended by NUL. `counts` holds the
 * number of targets and of settings for each. `room` has space for all strings of the largest. */
static clouddns_status python_add_many(clouddns_endpoints *endpoints, const char *text,
                                       const uint32_t *counts, size_t endpoint_count,
                                       const char **room, clouddns_error **err)
{
    clouddns_status status = CLOUDDNS_OK;
    for (size_t i = 0; status == CLOUDDNS_OK && i < endpoint_count; i++) {
        const char *name = text;
        const char **next = room;
        text = take_strings(name + strlen(name) + 1, counts[2 * i], &next);
        const char **settings = next;
        text = take_strings(text, counts[2 * i + 1], &next);
        status = clouddns_endpoints_add(endpoints, name, room, settings, err);
    }
    return status;
}
