#include "provider/rfc2136/replica.h"

#include <inttypes.h>

#include "base/text.h"
#include "provider/rfc2136/rr.h"

enum {
    MAX_LOG_LENGTH = 20000,
    NUMBER_SIZE = 24
};

static cdns_replica_node *obtain_node(cdns_replica *self, const char *name)
{
    cdns_replica_node *node = cdns_table_get(&self->nodes, name);
    if (node)
        return node;
    size_t size = strlen(name) + 1;
    node = malloc(sizeof *node + size);
    if (!node)
        return NULL;
    *node = (cdns_replica_node){memcpy(node + 1, name, size), ++self->last_position};
    if (!cdns_list_push(&self->order, node)) {
        free(node);
        return NULL;
    }
    return cdns_table_put(&self->nodes, node) ? node : NULL;
}

static void free_records(cdns_replica_node *node)
{
    while (node->records) {
        cdns_replica_rr *first = node->records;
        node->records = first->next;
        free(first);
    }
}

static void free_empty_nodes(cdns_replica *self)
{
    size_t kept = 0;
    CDNS_EACH (cdns_replica_node, node, &self->order) {
        if (node->records) {
            self->order.items[kept++] = node;
            continue;
        }
        if (cdns_table_get(&self->nodes, node->name) == node)
            cdns_table_remove(&self->nodes, node->name);
        free(node);
    }
    cdns_list_truncate(&self->order, kept);
    self->removals = 0;
}

/* Every cursor that was given out becomes stale. */
static void restart_log(cdns_replica *self)
{
    self->log_start += self->log.count + 1;
    CDNS_EACH (char, name, &self->log)
        free(name);
    cdns_list_free(&self->log);
}

static clouddns_status log_name(cdns_replica *self, const char *name, clouddns_error **err)
{
    if (self->log.count == MAX_LOG_LENGTH)
        restart_log(self);
    char *copy = strdup(name);
    if (cdns_list_push(&self->log, copy))
        return CLOUDDNS_OK; /* NOLINT(clang-analyzer-unix.Malloc): the log owns the copy. */
    free(copy);
    return cdns_no_memory(err);
}

/* The link to the record with this type and value, or else the link after the last of this type. */
static cdns_replica_rr **find_link(cdns_replica_node *node, const cdns_rr_change *change)
{
    cdns_replica_rr **link = &node->records;
    while (*link && (*link)->type != change->type)
        link = &(*link)->next;
    while (*link && (*link)->type == change->type && !cdns_equal((*link)->value, change->value))
        link = &(*link)->next;
    return link;
}

static clouddns_status apply_change(cdns_replica *self, const cdns_rr_change *change,
                                    clouddns_error **err)
{
    cdns_replica_node *node = obtain_node(self, change->name);
    if (!node)
        return cdns_no_memory(err);
    cdns_replica_rr **link = find_link(node, change);
    cdns_replica_rr *found = *link && (*link)->type == change->type ? *link : NULL;
    if (change->is_removal && !found)
        return cdns_fail(err, CLOUDDNS_ERR_STALE, "the transfer removes an unknown record at %s",
                         change->name);
    if (change->is_removal) {
        *link = found->next;
        free(found);
        self->removals++;
        return CLOUDDNS_OK;
    }
    if (!found) {
        size_t size = strlen(change->value) + 1;
        cdns_replica_rr *added = malloc(sizeof *added + size);
        if (!added)
            return cdns_no_memory(err);
        added->next = *link;
        added->type = change->type;
        memcpy(added->value, change->value, size);
        *link = added;
    }
    /* A record that is added sets the TTL of its whole set. */
    for (cdns_replica_rr *each = node->records; each; each = each->next)
        if (each->type == change->type)
            each->ttl = change->ttl;
    return CLOUDDNS_OK;
}

clouddns_status cdns_replica_apply(cdns_replica *self, const cdns_list *changes, bool is_whole,
                                   clouddns_error **err)
{
    if (is_whole) {
        restart_log(self);
        CDNS_EACH (cdns_replica_node, node, &self->order)
            free_records(node);
    }
    CDNS_EACH (const cdns_rr_change, change, changes) {
        CDNS_TRY(apply_change(self, change, err));
        if (!is_whole && change->type != LDNS_RR_TYPE_SOA)
            CDNS_TRY(log_name(self, change->name, err));
    }
    if (is_whole || self->removals > self->order.count)
        free_empty_nodes(self);
    return CLOUDDNS_OK;
}

const cdns_replica_rr *cdns_replica_find(const cdns_replica *self, const char *name, uint16_t type)
{
    const cdns_replica_node *node = cdns_table_get(&self->nodes, name);
    const cdns_replica_rr *record = node ? node->records : NULL;
    while (record && type && record->type != type)
        record = record->next;
    return record;
}

bool cdns_replica_has_names_below(const cdns_replica *self, const char *name)
{
    CDNS_EACH (const cdns_replica_node, node, &self->order)
        if (node->records && !cdns_equal(node->name, name) && cdns_name_within(node->name, name))
            return true;
    return false;
}

clouddns_status cdns_replica_copy_set(const char *name, const cdns_replica_rr *first,
                                      clouddns_records *into, clouddns_error **err)
{
    cdns_list values = {0};
    for (const cdns_replica_rr *each = first; each && each->type == first->type; each = each->next)
        cdns_list_push(&values, each->value);
    char *type = ldns_rr_type2str((ldns_rr_type)first->type);
    clouddns_status status = !type || values.failed
                                 ? cdns_no_memory(err)
                                 : clouddns_records_add(into, name, type, first->ttl,
                                                        cdns_list_strings(&values), NULL, err);
    free(type);
    cdns_list_free(&values);
    return status;
}

static clouddns_status copy_node(const cdns_replica_node *node, clouddns_page *page,
                                 clouddns_error **err)
{
    const cdns_replica_rr *previous = NULL;
    for (const cdns_replica_rr *each = node ? node->records : NULL; each; each = each->next) {
        if (!previous || previous->type != each->type)
            CDNS_TRY(cdns_replica_copy_set(node->name, each, clouddns_page_records(page), err));
        previous = each;
    }
    return CLOUDDNS_OK;
}

static clouddns_status set_next(clouddns_page *page, uint64_t number, clouddns_error **err)
{
    char cursor[NUMBER_SIZE];
    (void)snprintf(cursor, sizeof cursor, "%" PRIu64, number);
    return clouddns_page_set_next(page, cursor, err);
}

/* The index of the first node whose position is at least this. */
static size_t seek(const cdns_replica *self, uint64_t position)
{
    size_t low = 0;
    for (size_t high = self->order.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (((const cdns_replica_node *)self->order.items[middle])->position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

clouddns_status cdns_replica_read_page(const cdns_replica *self, clouddns_page *page,
                                       clouddns_error **err)
{
    if (clouddns_page_range(page) == CLOUDDNS_RANGE_NAME)
        return copy_node(cdns_table_get(&self->nodes, clouddns_page_name(page)), page, err);
    uint64_t position = 0;
    (void)cdns_parse_uint(clouddns_page_cursor(page), UINT64_MAX, &position);
    size_t first = seek(self, position);
    const cdns_replica_node *node;
    for (size_t i = first; (node = cdns_list_at(&self->order, i)); i++) {
        if (i - first == CDNS_REPLICA_PAGE_NAMES)
            return set_next(page, node->position, err);
        CDNS_TRY(copy_node(node, page, err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_replica_read_changes(const cdns_replica *self, clouddns_page *page,
                                          clouddns_error **err)
{
    uint64_t end = self->log_start + self->log.count;
    uint64_t at = end;
    const char *cursor = clouddns_page_cursor(page);
    if (cursor && (!cdns_parse_uint(cursor, end, &at) || at < self->log_start))
        return cdns_fail(err, CLOUDDNS_ERR_STALE, "the whole zone was transferred again");
    /* The response to an update has no serial, so our own changes are reported like any others. */
    for (; at < end; at++)
        CDNS_TRY(
            clouddns_page_add_change(page, "transfer", self->log.items[at - self->log_start], err));
    return set_next(page, end, err);
}

void cdns_replica_clear(cdns_replica *self)
{
    restart_log(self);
    CDNS_EACH (cdns_replica_node, node, &self->order) {
        free_records(node);
        free(node);
    }
    cdns_list_free(&self->order);
    cdns_table_free(&self->nodes);
}
