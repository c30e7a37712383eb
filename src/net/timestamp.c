#include "net/timestamp.h"

#include <string.h>
#include <time.h>

#include "base/text.h"

bool cdns_timestamp_parse(const char *text, int64_t *seconds)
{
    struct tm time = {0};
    const char *rest = text ? strptime(text, "%Y-%m-%d", &time) : NULL;
    rest = rest && *rest && strchr("Tt ", *rest) ? strptime(rest + 1, "%H:%M:%S", &time) : NULL;
    if (!rest)
        return false;
    if (*rest == '.')
        rest += 1 + strspn(rest + 1, "0123456789");
    /* POSIX has no %z in strptime(), so the offset is read as a time of day. */
    struct tm offset = {0};
    char sign = *rest;
    if (sign == '+' || sign == '-')
        rest = strptime(rest + 1, "%H:%M", &offset);
    else
        rest = cdns_upper(sign) == 'Z' ? rest + 1 : NULL;
    int64_t offset_minutes = offset.tm_hour * 60 + offset.tm_min;
    *seconds = timegm(&time) - (sign == '-' ? -60 : 60) * offset_minutes;
    return rest && !*rest;
}
