/* A growing list of pointers. A zeroed list is empty. */
#ifndef CDNS_BASE_LIST_H
#define CDNS_BASE_LIST_H

#include "base/error.h"

typedef struct {
    void **items; /* ends in NULL, if it is not NULL */
    size_t count;
    size_t capacity;
    bool failed; /* some push has failed */
} cdns_list;

/* Declares `item`, a pointer to `type`, and runs over the list; it may grow meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name cannot be bracketed. */
#define CDNS_EACH(type, item, list)                                                                \
    for (size_t item##_at = 0, item##_on = 1; item##_on && item##_at < (list)->count; item##_at++) \
        for (type *item = (item##_on = 0, (list)->items[item##_at]); !item##_on; item##_on = 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* False if memory ran out. A NULL item counts as that, so an allocation can be pushed unchecked. */
bool cdns_list_push(cdns_list *list, const void *item);
clouddns_status cdns_list_add(cdns_list *list, const void *item, clouddns_error **err);

/* NULL past the end. */
void *cdns_list_at(const cdns_list *list, size_t index);

/* A list of strings as a NULL-terminated array; never NULL. */
const char *const *cdns_list_strings(const cdns_list *list);
bool cdns_list_has(const cdns_list *list, const void *item);

/* `compare` gets pointers to the items, as from qsort. */
void cdns_list_sort(cdns_list *list, int (*compare)(const void *, const void *));

/* Sorts a list of strings bytewise, and drops repeats. */
void cdns_list_sort_unique(cdns_list *list);

/* Takes out an item if it is there, and keeps the order of the others. */
void cdns_list_remove(cdns_list *list, const void *item);
void cdns_list_truncate(cdns_list *list, size_t count);
void cdns_list_free(cdns_list *list);

#endif
