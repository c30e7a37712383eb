#include "net/timestamp.h"

#include <string.h>
#include <time.h>

#include "base/text.h"

/* Reads `digits` digits, then one of `followers` if there are any. */
static bool take(const char **text, int digits, int max, const char *followers, int *out)
{
    for (*out = 0; digits > 0; digits--, (*text)++) {
        if (!cdns_is_digit(**text))
            return false;
        *out = *out * 10 + (**text - '0');
    }
    if (*followers && (!**text || !strchr(followers, *(*text)++)))
        return false;
    return *out <= max;
}

bool cdns_timestamp_parse(const char *text, int64_t *seconds)
{
    struct tm time = {0};
    if (!text || !take(&text, 4, 9999, "-", &time.tm_year) ||
        !take(&text, 2, 12, "-", &time.tm_mon) || !take(&text, 2, 31, "Tt ", &time.tm_mday) ||
        !take(&text, 2, 23, ":", &time.tm_hour) || !take(&text, 2, 59, ":", &time.tm_min) ||
        !take(&text, 2, 60, "", &time.tm_sec) || !time.tm_mon || !time.tm_mday)
        return false;
    if (*text == '.')
        text += 1 + strspn(text + 1, "0123456789");
    int hours = 0;
    int minutes = 0;
    char zone = cdns_upper(*text++);
    if (zone == '+' || zone == '-') {
        if (!take(&text, 2, 23, ":", &hours) || !take(&text, 2, 59, "", &minutes))
            return false;
    } else if (zone != 'Z') {
        return false;
    }
    time.tm_year -= 1900;
    time.tm_mon--;
    *seconds = timegm(&time) - (int64_t)(zone == '-' ? -60 : 60) * (hours * 60 + minutes);
    return !*text;
}
