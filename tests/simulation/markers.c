/* A second reader of the marker format, written from doc/ownership.md. */
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>

#include "world.h"

static const char *digest(const char *input, size_t length)
{
    unsigned char bytes[SHA256_DIGEST_LENGTH];
    SHA256((const unsigned char *)input, strlen(input), bytes);
    char *letters = keep(length + 1);
    for (size_t i = 0; i < length; i++) {
        unsigned pair = (unsigned)bytes[i * 5 / 8] << 8 | bytes[i * 5 / 8 + 1];
        letters[i] = "abcdefghijklmnopqrstuvwxyz234567"[pair >> (11 - i * 5 % 8) & 31];
    }
    return letters;
}

const char *marker_name(const zone *in, const char *name)
{
    return text("%s._clouddns.%s", digest(name, 20), in->name);
}

/* As its first source, or among the others. */
bool names_source(const claim *held, unsigned source)
{
    return strstr(held->value, text("%.*s/%s", (int)strcspn(sources[source], "/"), sources[source],
                                    digest(sources[source], 13))) != NULL;
}

static void copy_field(const char *value, const char *key, char *out, size_t size)
{
    const char *found = strstr(value, key);
    found = found ? found + strlen(key) : "";
    (void)snprintf(out, size, "%.*s", (int)strcspn(found, " \""), found);
}

size_t claims_at(const zone *in, const contents *state, const char *name, claim *out)
{
    const record_set *marker = find_set(state, new_set(marker_name(in, name), "TXT", 0, NULL));
    size_t count = 0;
    for (; marker && marker->values[count]; count++) {
        claim *each = &out[count];
        each->value = marker->values[count];
        copy_field(each->value, " type=", each->type, sizeof each->type);
        copy_field(each->value, " set=", each->set_id, sizeof each->set_id);
        copy_field(each->value, " owner=", each->owner, sizeof each->owner);
        copy_field(each->value, " sum=", each->sum, sizeof each->sum);
    }
    return count;
}

bool sum_matches(const claim *held, const record_set *set)
{
    const char *joined = "";
    for (const char *const *value = set->values; *value; value++) {
        const char *target = *value + (**value == '"');
        size_t length = strlen(target);
        length -= target[length - 1] == '"' || target[length - 1] == '.';
        joined = text("%s%s%.*s", joined, *joined ? "\n" : "", (int)length, target);
    }
    return strcmp(held->sum, digest(joined, SUM_LENGTH)) == 0;
}

bool claim_covers(const claim *held, const record_set *set)
{
    if (!is_type(set, held->type))
        return false;
    if (the.flavour == LIKE_CLOUD_DNS && *set->set_id)
        return *held->set_id && sum_matches(held, set);
    return strcmp(held->set_id, set->set_id) == 0;
}
