#include "provider/zonefile/edit.h"

#include <string.h>

#include "base/text.h"
#include "model/rdata.h"
#include "provider/zonefile/fields.h"

static clouddns_status refuse(const clouddns_record *record, clouddns_status status,
                              const char *why, clouddns_error **err)
{
    return cdns_fail(err, status, "%s %s %s", clouddns_record_name(record),
                     clouddns_record_type(record), why);
}

static clouddns_status check_writable(const cdns_master *master, const clouddns_record *record,
                                      clouddns_error **err)
{
    const char *name = clouddns_record_name(record);
    const char *type = clouddns_record_type(record);
    const char *why = NULL;
    if (!cdns_name_within(name, master->zone))
        why = "is outside the zone";
    else if (cdns_type_parse(type) == CDNS_OTHER)
        why = "is of a type that is only read";
    else if (cdns_equal(name, master->zone) && cdns_equal(type, "NS"))
        why = "belongs to the zone itself";
    else if (clouddns_record_is_alias(record) || clouddns_record_setting(record, "set_id"))
        why = "is an alias or a routed set, which a zone file cannot hold";
    return why ? refuse(record, CLOUDDNS_ERR_REJECTED, why, err) : CLOUDDNS_OK;
}

/* Compares canonical targets, because a file may format a value in many ways. */
static bool are_equal(const clouddns_record *a, const clouddns_record *b)
{
    size_t count = clouddns_record_target_count(a);
    bool equal = clouddns_record_ttl(a) == clouddns_record_ttl(b) &&
                 count == clouddns_record_target_count(b);
    for (size_t i = 0; equal && i < count; i++)
        equal = cdns_equal(clouddns_record_target(a, i), clouddns_record_target(b, i));
    return equal;
}

static clouddns_status delete_set(cdns_master *master, const clouddns_record *record,
                                  clouddns_error **err)
{
    CDNS_TRY(check_writable(master, record, err));
    cdns_master_set *set = cdns_master_find(
        cdns_table_get(&master->nodes, clouddns_record_name(record)), clouddns_record_type(record));
    if (!set)
        return refuse(record, CLOUDDNS_ERR_STALE, "is not in the file", err);
    clouddns_records *stored;
    CDNS_TRY(clouddns_records_new(&stored, err));
    clouddns_status status = cdns_master_copy_set(set, stored, err);
    if (status == CLOUDDNS_OK && !are_equal(clouddns_records_item(stored, 0), record))
        status = refuse(record, CLOUDDNS_ERR_STALE, "has other values in the file", err);
    clouddns_records_free(stored);
    set->is_deleted = status == CLOUDDNS_OK;
    return status;
}

static bool is_below_dname(const cdns_master *master, const char *name)
{
    while (master->has_dname && (name = cdns_name_parent(name)))
        if (cdns_master_find(cdns_table_get(&master->nodes, name), "DNAME"))
            return true;
    return false;
}

static bool has_records_below(const cdns_master *master, const char *name)
{
    const cdns_master_node *node;
    for (size_t at = 0; (node = cdns_table_next(&master->nodes, &at));)
        for (const cdns_master_set *set = node->sets; set; set = set->next)
            if (!set->is_deleted && !cdns_equal(node->name, name) &&
                cdns_name_within(node->name, name))
                return true;
    return false;
}

/* Returns NULL, or why a name server would not load the set beside the delegation at its name. */
static const char *delegation_conflict(const cdns_master_node *node, const char *type)
{
    if ((cdns_equal(type, "DNAME") && cdns_master_find(node, "NS")) ||
        (cdns_equal(type, "NS") && cdns_master_find(node, "DNAME")))
        return "cannot be added: a name cannot have both a DNAME and a delegation";
    return NULL;
}

/* What a name server would not load is refused. */
static clouddns_status check_conflicts(const cdns_master *master, const clouddns_record *record,
                                       clouddns_error **err)
{
    const char *name = clouddns_record_name(record);
    const char *type = clouddns_record_type(record);
    bool is_cname = cdns_equal(type, "CNAME");
    size_t count = clouddns_record_value_count(record);
    if (count == 0)
        return refuse(record, CLOUDDNS_ERR_REJECTED, "has no values", err);
    if (is_cname && (count > 1 || cdns_equal(name, master->zone)))
        return refuse(record, CLOUDDNS_ERR_REJECTED, "takes one target, and not at the apex", err);
    if (is_below_dname(master, name))
        return refuse(record, CLOUDDNS_ERR_REJECTED, "is below a DNAME", err);
    if (cdns_equal(type, "DNAME") && (count > 1 || has_records_below(master, name)))
        return refuse(record, CLOUDDNS_ERR_REJECTED,
                      "takes one target, and no records may be below it", err);
    const cdns_master_node *node = cdns_table_get(&master->nodes, name);
    const char *conflict = delegation_conflict(node, type);
    if (conflict)
        return refuse(record, CLOUDDNS_ERR_REJECTED, conflict, err);
    for (const cdns_master_set *other = node ? node->sets : NULL; other; other = other->next) {
        clouddns_status status = other->is_new ? CLOUDDNS_ERR_REJECTED : CLOUDDNS_ERR_STALE;
        if (!other->is_deleted && cdns_equal(other->type, type))
            return refuse(record, status, "is in the file already", err);
        if (!other->is_deleted && (is_cname || cdns_equal(other->type, "CNAME")))
            return refuse(record, status,
                          "cannot be added: a CNAME must be the only record at its name", err);
    }
    return CLOUDDNS_OK;
}

/* A value is read back as the file's reader would, so none can start a comment or a record. */
static clouddns_status format_value(const clouddns_record *record, size_t index, cdns_buf *out,
                                    clouddns_error **err)
{
    const char *value = clouddns_record_value(record, index);
    cdns_lexer lexer = {.at = value};
    bool is_plain = !strpbrk(value, "\r\n");
    for (cdns_token token; is_plain && (token = cdns_lexer_next(&lexer)).kind != CDNS_TOKEN_END;)
        is_plain = token.kind != CDNS_TOKEN_COMMENT;
    if (!is_plain)
        return refuse(record, CLOUDDNS_ERR_REJECTED, "has a line break or a comment in it", err);
    lexer = (cdns_lexer){.at = value};
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_field_data(&lexer, clouddns_record_type(record), "", out, &cause);
    cdns_error_prefix(&cause, "%s %s", clouddns_record_name(record), clouddns_record_type(record));
    return cdns_error_pass(err, status == CLOUDDNS_ERR_INPUT ? CLOUDDNS_ERR_REJECTED : status,
                           cause);
}

/* A new set is written in place of the set that it replaces, or else of another deleted set of
 * its name. */
static clouddns_status choose_position(cdns_master_set *set, cdns_list *appended,
                                       clouddns_error **err)
{
    cdns_master_set *replaced = NULL;
    for (cdns_master_set *old = set->node->sets; old; old = old->next)
        if (old->is_deleted && (!replaced || cdns_equal(old->type, set->type)))
            replaced = old;
    set->is_new = true;
    if (!replaced)
        return cdns_list_add(appended, set, err);
    while (replaced->successor)
        replaced = replaced->successor;
    replaced->successor = set;
    return CLOUDDNS_OK;
}

static clouddns_status create_set(cdns_master *master, const clouddns_record *record,
                                  cdns_buf *data, cdns_list *appended, clouddns_error **err)
{
    CDNS_TRY(check_writable(master, record, err));
    CDNS_TRY(check_conflicts(master, record, err));
    master->has_dname |= cdns_equal(clouddns_record_type(record), "DNAME");
    for (size_t i = 0; i < clouddns_record_value_count(record); i++) {
        CDNS_TRY(format_value(record, i, data, err));
        const cdns_master_record *added =
            cdns_master_add(master, clouddns_record_name(record), clouddns_record_type(record),
                            clouddns_record_ttl(record), cdns_buf_text(data));
        if (!added)
            return cdns_no_memory(err);
        if (i == 0)
            CDNS_TRY(choose_position(added->set, appended, err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_master_edit(cdns_master *master, const clouddns_context *context,
                                 clouddns_batch *batch, cdns_list *appended, clouddns_error **err)
{
    const clouddns_records *deletes = clouddns_batch_deletes(batch);
    const clouddns_records *creates = clouddns_batch_creates(batch);
    size_t delete_count = clouddns_records_item_count(deletes);
    size_t count = delete_count + clouddns_records_item_count(creates);
    const clouddns_record *record = NULL;
    cdns_buf data = {0};
    clouddns_status status = CLOUDDNS_OK;
    for (size_t i = 0; status == CLOUDDNS_OK && i < count; i++) {
        record = i < delete_count ? clouddns_records_item(deletes, i)
                                  : clouddns_records_item(creates, i - delete_count);
        status = cdns_master_check_context(context, i, err);
        if (status == CLOUDDNS_OK)
            status = i < delete_count ? delete_set(master, record, err)
                                      : create_set(master, record, &data, appended, err);
    }
    cdns_buf_free(&data);
    if (status == CLOUDDNS_ERR_STALE || status == CLOUDDNS_ERR_REJECTED)
        (void)clouddns_batch_blame(batch, clouddns_record_name(record), NULL); /* only a hint */
    return status;
}
