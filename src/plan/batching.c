#include "plan/batching.h"

#include "base/text.h"

typedef struct {
    uint64_t values;
    uint64_t bytes;
    uint64_t deletes;
    uint64_t creates;
} batch_size;

int cdns_name_change_compare(const void *left, const void *right)
{
    const cdns_name_change *a = *(const cdns_name_change *const *)left;
    const cdns_name_change *b = *(const cdns_name_change *const *)right;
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

size_t cdns_name_changes_fitting(cdns_name_change *const *name_changes, size_t count,
                                 const cdns_capabilities *limits)
{
    batch_size size = {0};
    for (size_t i = 0; i < count; i++) {
        weigh(name_changes[i]->deletes, &size, &size.deletes);
        weigh(name_changes[i]->creates, &size, &size.creates);
        if (name_changes[i]->state != name_changes[0]->state ||
            name_changes[i]->after_copy != name_changes[0]->after_copy ||
            size.values > limits->max_batch_values || size.bytes > limits->max_batch_bytes ||
            size.deletes > limits->max_batch_sets || size.creates > limits->max_batch_sets)
            return i;
    }
    return count;
}
