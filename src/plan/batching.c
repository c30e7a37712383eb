#include "plan/batching.h"

#include "base/text.h"

typedef struct {
    uint64_t values;
    uint64_t bytes;
    uint64_t deletes;
    uint64_t creates;
} batch_size;

int cdns_unit_compare(const void *left, const void *right)
{
    const cdns_unit *a = *(const cdns_unit *const *)left;
    const cdns_unit *b = *(const cdns_unit *const *)right;
    int order = a->after_copy - b->after_copy;
    order = order ? order : cdns_compare(a->zone->name, b->zone->name);
    order = order ? order : cdns_compare(a->zone->id, b->zone->id);
    order = order ? order : a->rank - b->rank;
    return order ? order : strcmp(a->name, b->name);
}

static void weigh(const clouddns_record *const *records, batch_size *size, uint64_t *sets)
{
    for (; *records; records++) {
        cdns_packed values = cdns_record_values(*records);
        size->values += values.count;
        size->bytes += values.size - values.count;
        ++*sets;
    }
}

size_t cdns_units_fitting(cdns_unit *const *units, size_t count, const cdns_capabilities *limits)
{
    batch_size size = {0};
    for (size_t i = 0; i < count; i++) {
        weigh(units[i]->deletes, &size, &size.deletes);
        weigh(units[i]->creates, &size, &size.creates);
        if (units[i]->site != units[0]->site || units[i]->after_copy != units[0]->after_copy ||
            size.values > limits->max_batch_values || size.bytes > limits->max_batch_bytes ||
            size.deletes > limits->max_batch_sets || size.creates > limits->max_batch_sets)
            return i;
    }
    return count;
}
