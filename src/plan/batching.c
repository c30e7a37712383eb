#include "plan/batching.h"

#include "base/digest.h"
#include "base/text.h"

int cdns_name_change_compare(const void *left, const void *right)
{
    const cdns_name_change *a = *(const cdns_name_change *const *)left;
    const cdns_name_change *b = *(const cdns_name_change *const *)right;
    int order = a->after_copy - b->after_copy;
    order = order ? order : cdns_compare(a->zone->name, b->zone->name);
    order = order ? order : cdns_compare(a->zone->id, b->zone->id);
    /* Zones of two providers can have one name and id. */
    order = order ? order
                  : (a->state->position > b->state->position) -
                        (a->state->position < b->state->position);
    order = order ? order : a->rank - b->rank;
    order = order ? order : (a->waited > b->waited) - (a->waited < b->waited);
    return order ? order : strcmp(a->name, b->name);
}

static void weigh(const clouddns_record *const *records, cdns_batch_size *size, uint64_t *sets)
{
    for (; *records; records++) {
        cdns_packed values = cdns_record_values(*records);
        size->values += values.count;
        size->bytes += values.size - values.count;
        ++*sets;
    }
}

size_t cdns_batch_size_add(cdns_batch_size *size, cdns_name_change *const *name_changes,
                           size_t count, const cdns_capabilities *limits)
{
    for (size_t i = 0; i < count; i++) {
        cdns_batch_size more = *size;
        weigh(name_changes[i]->deletes, &more, &more.deletes);
        weigh(name_changes[i]->creates, &more, &more.creates);
        if (more.values > limits->max_batch_values || more.bytes > limits->max_batch_bytes ||
            more.deletes > limits->max_batch_sets || more.creates > limits->max_batch_sets)
            return i;
        *size = more;
    }
    return count;
}

size_t cdns_name_changes_fitting(cdns_name_change *const *name_changes, size_t count,
                                 const cdns_capabilities *limits)
{
    return cdns_batch_size_add(&(cdns_batch_size){0}, name_changes, count, limits);
}

bool cdns_name_change_grows_zone(const cdns_name_change *name_change)
{
    size_t i = 0;
    while (name_change->deletes[i] && name_change->creates[i])
        i++;
    return name_change->creates[i] != NULL;
}

uint64_t cdns_name_change_digest(const cdns_name_change *name_change)
{
    const clouddns_record *const *const sides[] = {name_change->deletes, name_change->creates};
    cdns_buf text = {0};
    for (size_t i = 0; i < CDNS_COUNT(sides); i++) {
        for (const clouddns_record *const *record = sides[i]; *record; record++) {
            /* Without atomic batches, a write that fails can still change the marker. */
            if (!cdns_zone_capabilities(name_change->state)->atomic &&
                cdns_is_marker_name((*record)->name, name_change->zone->name))
                continue;
            cdns_buf_printf(&text, "\n%zu %u ", i, (*record)->type);
            cdns_record_describe(*record, &text);
        }
    }
    unsigned char bytes[CDNS_SHA256_SIZE];
    cdns_sha256(cdns_buf_text(&text), text.length, bytes);
    cdns_buf_free(&text);
    uint64_t digest;
    memcpy(&digest, bytes, sizeof digest);
    return digest;
}
