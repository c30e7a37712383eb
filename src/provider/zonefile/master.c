#include "provider/zonefile/master.h"

#include <string.h>

#include "base/text.h"
#include "provider/zonefile/fields.h"

typedef struct {
    cdns_master *master;
    cdns_lexer lexer;
    cdns_buf data;
    char origin[CDNS_NAME_SIZE];
    char owner[CDNS_NAME_SIZE];
    bool has_owner;
    bool has_last_ttl;
    bool has_default_ttl;
    uint32_t last_ttl;
    uint32_t default_ttl;
} parser;

clouddns_status cdns_master_check_context(const clouddns_context *context, size_t step,
                                          clouddns_error **err)
{
    return step % 1000 ? CLOUDDNS_OK : clouddns_context_check(context, err);
}

cdns_master_set *cdns_master_find(const cdns_master_node *node, const char *type)
{
    cdns_master_set *set = node ? node->sets : NULL;
    while (set && (set->is_deleted || !cdns_equal(set->type, type)))
        set = set->next;
    return set;
}

cdns_master_record *cdns_master_add(cdns_master *master, const char *name, const char *type,
                                    uint32_t ttl, const char *data)
{
    cdns_arena *arena = &master->arena;
    cdns_master_node *node = cdns_table_obtain(&master->nodes, arena, name, sizeof *node);
    cdns_master_record *record = cdns_arena_alloc(arena, sizeof *record);
    if (!node || !record || !(record->data = cdns_arena_strdup(arena, data)))
        return NULL;
    cdns_master_set *set = cdns_master_find(node, type);
    if (set) {
        set->last->next = record;
    } else {
        set = cdns_arena_alloc(arena, sizeof *set);
        type = cdns_table_intern(&master->types, arena, type);
        if (!set || !type)
            return NULL;
        *set = (cdns_master_set){.node = node, .type = type, .first = record, .next = node->sets};
        node->sets = set;
    }
    set->last = record;
    record->set = set;
    record->ttl = ttl;
    return record;
}

static clouddns_status read_directive(parser *state, cdns_token name, clouddns_error **err)
{
    int shown = name.length < 32 ? (int)name.length : 32;
    cdns_token argument = cdns_lexer_word(&state->lexer);
    if (cdns_field_is(name, "$ORIGIN")) {
        char origin[CDNS_NAME_SIZE];
        CDNS_TRY(cdns_field_name(argument, state->origin, origin, err));
        memcpy(state->origin, origin, strlen(origin) + 1);
    } else if (cdns_field_is(name, "$TTL")) {
        CDNS_TRY(cdns_field_ttl(argument, &state->default_ttl, err));
        state->has_default_ttl = true;
    } else if (cdns_field_is(name, "$INCLUDE") || cdns_field_is(name, "$GENERATE")) {
        return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                         "%.*s is not supported; write its records into this file", shown,
                         name.start);
    } else {
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%.*s is not a known directive", shown,
                         name.start);
    }
    if (cdns_lexer_word(&state->lexer).kind != CDNS_TOKEN_END)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%.*s takes one value", shown, name.start);
    return CLOUDDNS_OK;
}

/* `fields` is positioned before the SOA's data, which has been checked. */
static clouddns_status read_soa(parser *state, cdns_lexer fields, clouddns_error **err)
{
    cdns_master *master = state->master;
    if (!cdns_equal(state->owner, master->zone))
        return cdns_fail(err, CLOUDDNS_ERR_INPUT,
                         "the SOA is for \"%s\", but the file is named after \"%s\"", state->owner,
                         master->zone);
    const cdns_master_set *first =
        cdns_master_find(cdns_table_get(&master->nodes, master->zone), "SOA");
    if (first)
        return cdns_equal(first->first->data, cdns_buf_text(&state->data))
                   ? CLOUDDNS_OK
                   : cdns_fail(err, CLOUDDNS_ERR_INPUT,
                               "a second SOA that differs from the first; remove one");
    cdns_token words[7];
    for (size_t i = 0; i < CDNS_COUNT(words); i++)
        words[i] = cdns_lexer_word(&fields);
    master->serial = words[2];
    if (state->has_default_ttl || state->has_last_ttl)
        return CLOUDDNS_OK;
    /* As in BIND, the last field then replaces $TTL. */
    state->has_default_ttl = true;
    return cdns_field_ttl(words[6], &state->default_ttl, err);
}

/* Reads the TTL and the class, in either order, and leaves `token` at the type. */
static clouddns_status read_ttl_and_class(parser *state, cdns_token *token, bool *has_ttl,
                                          clouddns_error **err)
{
    for (bool has_class = false;; *token = cdns_lexer_word(&state->lexer)) {
        if (!*has_ttl && token->kind == CDNS_TOKEN_WORD && cdns_is_digit(*token->start)) {
            CDNS_TRY(cdns_field_ttl(*token, &state->last_ttl, err));
            *has_ttl = state->has_last_ttl = true;
        } else if (!has_class && (cdns_field_is(*token, "IN") || cdns_field_is(*token, "CLASS1"))) {
            has_class = true;
        } else {
            return CLOUDDNS_OK;
        }
    }
}

static clouddns_status read_record(parser *state, const char *start, cdns_token token,
                                   clouddns_error **err)
{
    static const char *const signatures[] = {"RRSIG", "NSEC", "NSEC3", "NSEC3PARAM", NULL};
    bool inherits_owner = token.start != start;
    if (!inherits_owner) {
        CDNS_TRY(cdns_field_name(token, state->origin, state->owner, err));
        state->has_owner = true;
        token = cdns_lexer_word(&state->lexer);
    } else if (!state->has_owner) {
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "the first record has no name; unindent it");
    }
    const char *fields = token.start;
    bool has_ttl = false;
    char type[CDNS_TYPE_SIZE];
    CDNS_TRY(read_ttl_and_class(state, &token, &has_ttl, err));
    CDNS_TRY(cdns_field_type(token, state->lexer, type, err));
    if (cdns_strings_have(signatures, type))
        return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                         "the zone is signed (%s), and an edit would break its signatures; use the "
                         "unsigned file",
                         type);
    cdns_lexer before_data = state->lexer;
    CDNS_TRY(cdns_field_data(&state->lexer, type, state->origin, &state->data, err));
    if (cdns_equal(type, "SOA"))
        CDNS_TRY(read_soa(state, before_data, err));
    if (!state->has_default_ttl && !state->has_last_ttl)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "the record has no TTL; add a $TTL line");

    uint32_t ttl = has_ttl || !state->has_default_ttl ? state->last_ttl : state->default_ttl;
    cdns_master_record *record =
        cdns_master_add(state->master, state->owner, type, ttl, cdns_buf_text(&state->data));
    if (!record)
        return cdns_no_memory(err);
    if (cdns_equal(type, "SOA") && record != record->set->first) {
        record->is_repeated_soa = true;
        record->set->first->next = NULL;
        record->set->last = record->set->first;
    }
    if (!state->master->unknown && !cdns_field_type_is_known(type))
        state->master->unknown = record->set;
    record->start = start;
    record->fields = fields;
    record->end = state->lexer.at;
    record->inherits_owner = inherits_owner;
    record->inherits_ttl = !has_ttl && !state->has_default_ttl;
    state->master->has_dname |= cdns_equal(type, "DNAME");
    return cdns_list_add(&state->master->records, record, err);
}

static clouddns_status read_line(parser *state, clouddns_error **err)
{
    const char *start = state->lexer.at;
    cdns_token token = cdns_lexer_word(&state->lexer);
    clouddns_status status = CLOUDDNS_OK;
    if (token.kind != CDNS_TOKEN_END)
        status = *start == '$' ? read_directive(state, token, err)
                               : read_record(state, start, token, err);
    if (!state->lexer.error)
        return status;
    /* What the lexer found is the cause of anything that seemed to be missing. */
    cdns_error_clear(err);
    return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s", state->lexer.error);
}

clouddns_status cdns_master_parse(cdns_master *master, const char *zone, const char *path,
                                  const char *text, const clouddns_context *context,
                                  clouddns_error **err)
{
    *master = (cdns_master){.zone = zone, .text = text};
    parser state = {.master = master, .lexer = {.at = text}};
    memcpy(state.origin, zone, strnlen(zone, sizeof state.origin - 1));
    clouddns_status status = CLOUDDNS_OK;
    clouddns_error *cause = NULL;
    for (size_t step = 0; status == CLOUDDNS_OK && *state.lexer.at; step++) {
        size_t line = state.lexer.newlines + 1;
        status = cdns_master_check_context(context, step, &cause);
        if (status == CLOUDDNS_OK && (status = read_line(&state, &cause)) != CLOUDDNS_OK)
            cdns_error_prefix(&cause, "%s:%zu", path, line);
    }
    cdns_buf_free(&state.data);
    if (status == CLOUDDNS_OK && !master->serial.start)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s: there is no SOA record for %s", path, zone);
    return cdns_error_pass(err, status, cause);
}

/* Where the records of a set disagree on the TTL, the first counts, as in BIND. */
clouddns_status cdns_master_copy_set(const cdns_master_set *set, clouddns_records *into,
                                     clouddns_error **err)
{
    uint32_t ttl = set->first->ttl;
    cdns_list values = {0};
    for (const cdns_master_record *record = set->first; record; record = record->next)
        cdns_list_push(&values, record->data);
    clouddns_status status = values.failed
                                 ? cdns_no_memory(err)
                                 : clouddns_records_add(into, set->node->name, set->type, ttl,
                                                        cdns_list_strings(&values), NULL, err);
    cdns_list_free(&values);
    return status;
}

clouddns_status cdns_master_copy_all(const cdns_master *master, const clouddns_context *context,
                                     clouddns_records *into, clouddns_error **err)
{
    for (size_t i = 0; i < master->records.count; i++) {
        const cdns_master_record *record = master->records.items[i];
        const cdns_master_set *set = record->set;
        CDNS_TRY(cdns_master_check_context(context, i, err));
        if (record == set->first && cdns_name_within(set->node->name, master->zone))
            CDNS_TRY(cdns_master_copy_set(set, into, err));
    }
    return CLOUDDNS_OK;
}

void cdns_master_free(cdns_master *master)
{
    cdns_list_free(&master->records);
    cdns_table_free(&master->nodes);
    cdns_table_free(&master->types);
    cdns_arena_free(&master->arena);
}
