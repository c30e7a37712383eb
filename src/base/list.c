#include "base/list.h"

#include <stdlib.h>
#include <string.h>

bool cdns_list_push(cdns_list *list, const void *item)
{
    if (item && list->count + 1 >= list->capacity) {
        size_t capacity = list->capacity / 2 * 3 + 8;
        void **items = realloc(list->items, capacity * sizeof *items);
        if (items) {
            list->items = items;
            list->capacity = capacity;
        } else {
            item = NULL;
        }
    }
    if (!item) {
        list->failed = true;
        return false;
    }
    list->items[list->count++] = (void *)item;
    list->items[list->count] = NULL;
    return true;
}

clouddns_status cdns_list_add(cdns_list *list, const void *item, clouddns_error **err)
{
    return cdns_list_push(list, item) ? CLOUDDNS_OK : cdns_no_memory(err);
}

void *cdns_list_at(const cdns_list *list, size_t index)
{
    return index < list->count ? list->items[index] : NULL;
}

const char *const *cdns_list_strings(const cdns_list *list)
{
    static const char *const none[] = {NULL};
    return list->items ? (const char *const *)list->items : none;
}

bool cdns_list_has(const cdns_list *list, const void *item)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == item)
            return true;
    return false;
}

void cdns_list_sort(cdns_list *list, int (*compare)(const void *, const void *))
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void cdns_list_sort_unique(cdns_list *list)
{
    cdns_list_sort(list, compare_strings);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (kept == 0 || strcmp(list->items[kept - 1], list->items[i]) != 0)
            list->items[kept++] = list->items[i];
    cdns_list_truncate(list, kept);
}

void cdns_list_remove(cdns_list *list, const void *item)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] != item)
            list->items[kept++] = list->items[i];
    cdns_list_truncate(list, kept);
}

void cdns_list_truncate(cdns_list *list, size_t count)
{
    if (count < list->count) {
        list->count = count;
        list->items[count] = NULL;
    }
}

void cdns_list_free(cdns_list *list)
{
    free(list->items);
    *list = (cdns_list){0};
}
