/* A server answers NOERROR to several updates that it ignores: a record beside a CNAME, a second
 * CNAME, the removal of the zone's own NS set, and in BIND a DS without a delegation. So each of
 * those is either refused here or excluded by a prerequisite. */
#include "provider/rfc2136/update.h"

#include "base/text.h"
#include "model/records.h"

/* What a batch does at one name. Each mask has a bit for each cdns_type. */
typedef struct {
    const char *name;
    unsigned deleted;
    unsigned created;
} name_update;

typedef struct {
    cdns_rfc2136_zone *zone;
    clouddns_batch *batch;
    cdns_arena arena;
    cdns_table names; /* of name_update */
    bool is_signed;
    ldns_pkt *request;
    bool failed; /* memory ran out while the request was built */
} update;

static bool has_type(unsigned mask, cdns_type type)
{
    return (mask >> type & 1U) != 0;
}

static clouddns_status refuse(const update *self, const clouddns_record *record,
                              clouddns_status status, const char *why, clouddns_error **err)
{
    CDNS_TRY(clouddns_batch_blame(self->batch, record->name, err));
    return cdns_fail(err, status, "%s %s %s", record->name, clouddns_record_type(record), why);
}

/* Returns NULL, or why no zone can take a write of this set. */
static const char *check_set(const update *self, const clouddns_record *record)
{
    bool is_apex = cdns_equal(record->name, self->zone->name);
    if (!cdns_name_within(record->name, self->zone->name))
        return "is outside the zone";
    if (!cdns_rr_type(record->type))
        return "is of a type that is only read";
    if (clouddns_record_is_alias(record) || cdns_record_set_id(record))
        return "is an alias or a routed set, which a name server cannot hold";
    if (!clouddns_record_value_count(record))
        return "has no values";
    if (is_apex && (record->type == CDNS_NS || record->type == CDNS_CNAME))
        return "cannot be changed at the apex";
    if ((record->type == CDNS_CNAME || record->type == CDNS_DNAME) && record->count > 1)
        return "takes one target";
    return NULL;
}

static clouddns_status index_set(update *self, const clouddns_record *record, bool is_delete,
                                 clouddns_error **err)
{
    name_update *at = cdns_table_obtain(&self->names, &self->arena, record->name, sizeof *at);
    if (!at)
        return cdns_no_memory(err);
    unsigned *mask = is_delete ? &at->deleted : &at->created;
    const char *why = check_set(self, record);
    if (!why && has_type(*mask, record->type))
        why = "is in the batch twice";
    if (!why && !is_delete && *mask && (record->type == CDNS_CNAME || has_type(*mask, CDNS_CNAME)))
        why = "cannot be added: a CNAME must be the only record at its name";
    *mask |= 1U << record->type;
    return why ? refuse(self, record, CLOUDDNS_ERR_REJECTED, why, err) : CLOUDDNS_OK;
}

/* Adds a record without data. Its class says what it means: see RFC 2136, 2.4 and 2.5. */
static void add_empty(update *self, ldns_pkt_section section, const char *name, ldns_rr_class class,
                      ldns_rr_type type)
{
    ldns_rr *record = ldns_rr_new();
    if (record)
        ldns_rr_set_type(record, type);
    self->failed |= !cdns_request_add(self->request, section, name, class, 0, record);
}

static void require_absent(update *self, const char *name, ldns_rr_type type)
{
    add_empty(self, LDNS_SECTION_ANSWER, name, LDNS_RR_CLASS_NONE, type);
}

static clouddns_status add_values(update *self, ldns_pkt_section section,
                                  const clouddns_record *set, uint32_t ttl, clouddns_error **err)
{
    CDNS_EACH_PACKED (value, cdns_record_values(set)) {
        ldns_rr *record = cdns_rr_from_text(set->type, value, &self->failed);
        if (!record && self->failed)
            return cdns_no_memory(err);
        if (!record)
            return refuse(self, set, CLOUDDNS_ERR_REJECTED,
                          "has a value that cannot be put into a DNS message", err);
        self->failed |=
            !cdns_request_add(self->request, section, set->name, LDNS_RR_CLASS_IN, ttl, record);
    }
    return CLOUDDNS_OK;
}

/* No prerequisite says "nothing but these sets", so each other type is excluded by itself. */
static void require_room_for_cname(update *self, const name_update *at)
{
    static const ldns_rr_type rare_types[] = {LDNS_RR_TYPE_HINFO, LDNS_RR_TYPE_RP,
                                              LDNS_RR_TYPE_LOC,   LDNS_RR_TYPE_CERT,
                                              LDNS_RR_TYPE_SPF,   LDNS_RR_TYPE_URI};
    if (!at->deleted) {
        require_absent(self, at->name, LDNS_RR_TYPE_ANY);
        return;
    }
    if (has_type(at->deleted, CDNS_CNAME))
        return;
    for (cdns_type type = 0; type != CDNS_OTHER; type++)
        if (!has_type(at->deleted, type) && cdns_rr_type(type))
            require_absent(self, at->name, cdns_rr_type(type));
    for (size_t i = 0; i < CDNS_COUNT(rare_types); i++)
        require_absent(self, at->name, rare_types[i]);
}

/* Knot takes the old signatures at a name for other data, and then ignores a new CNAME. Only a
 * delete of the whole name removes them. */
static bool must_clear_name(const update *self, const clouddns_record *created)
{
    const name_update *at = cdns_table_get(&self->names, created->name);
    return self->is_signed && created->type == CDNS_CNAME && at->deleted;
}

static void require_room(update *self, const clouddns_record *record)
{
    const name_update *at = cdns_table_get(&self->names, record->name);
    if (record->type == CDNS_CNAME) {
        require_room_for_cname(self, at);
        return;
    }
    if (!has_type(at->deleted, record->type))
        require_absent(self, at->name, cdns_rr_type(record->type));
    if (!at->deleted)
        require_absent(self, at->name, LDNS_RR_TYPE_CNAME);
    if (record->type == CDNS_DS && !has_type(at->created, CDNS_NS))
        add_empty(self, LDNS_SECTION_ANSWER, at->name, LDNS_RR_CLASS_ANY, LDNS_RR_TYPE_NS);
}

static clouddns_status build_request(update *self, clouddns_error **err)
{
    const cdns_list *deletes = &clouddns_batch_deletes(self->batch)->list;
    const cdns_list *creates = &clouddns_batch_creates(self->batch)->list;
    CDNS_EACH (const clouddns_record, record, deletes) {
        CDNS_TRY(index_set(self, record, true, err));
        CDNS_TRY(add_values(self, LDNS_SECTION_ANSWER, record, 0, err));
        add_empty(self, LDNS_SECTION_AUTHORITY, record->name, LDNS_RR_CLASS_ANY,
                  cdns_rr_type(record->type));
    }
    CDNS_EACH (const clouddns_record, record, creates)
        CDNS_TRY(index_set(self, record, false, err));
    CDNS_EACH (const clouddns_record, record, creates) {
        require_room(self, record);
        if (must_clear_name(self, record))
            add_empty(self, LDNS_SECTION_AUTHORITY, record->name, LDNS_RR_CLASS_ANY,
                      LDNS_RR_TYPE_ANY);
        CDNS_TRY(add_values(self, LDNS_SECTION_AUTHORITY, record, record->ttl, err));
    }
    return self->failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

/* Whether the name will have a set of this type after the batch, judged by the replica. */
static bool will_have(const update *self, const char *name, cdns_type type)
{
    const name_update *at = cdns_table_get(&self->names, name);
    if (at && has_type(at->created | at->deleted, type))
        return has_type(at->created, type);
    return cdns_replica_find(&self->zone->replica, name, cdns_rr_type(type)) != NULL;
}

/* Returns NULL, or why the server would drop the new set, hide it, or hide others behind it. */
static const char *check_placement(const update *self, const clouddns_record *record)
{
    const name_update *at = cdns_table_get(&self->names, record->name);
    if (record->type == CDNS_DS && !will_have(self, record->name, CDNS_NS))
        return "needs a delegation at its name";
    for (const char *above = record->name; !cdns_equal(above, self->zone->name);)
        if (will_have(self, above = cdns_name_parent(above), CDNS_DNAME))
            return "is below a DNAME";
    if (record->type != CDNS_DNAME || has_type(at->deleted, CDNS_DNAME))
        return NULL;
    if (will_have(self, record->name, CDNS_NS))
        return "cannot be added beside a delegation or at the apex";
    return cdns_replica_has_names_below(&self->zone->replica, record->name)
               ? "would hide the records below it"
               : NULL;
}

static bool is_in_the_way(const update *self, const clouddns_record *record)
{
    const name_update *at = cdns_table_get(&self->names, record->name);
    const cdns_replica_rr *each = cdns_replica_find(&self->zone->replica, record->name, 0);
    for (; each; each = each->next) {
        bool deleted = false;
        for (cdns_type type = 0; type != CDNS_OTHER; type++)
            deleted |= has_type(at->deleted, type) && cdns_rr_type(type) == each->type;
        if (!deleted && (record->type == CDNS_CNAME || each->type == LDNS_RR_TYPE_CNAME ||
                         each->type == cdns_rr_type(record->type)))
            return true;
    }
    return false;
}

/* Reads the replica's version of a set into `scratch`. NULL if there is none. */
static const clouddns_record *find_stored(const update *self, const clouddns_record *record,
                                          clouddns_records *scratch)
{
    const cdns_replica_rr *first =
        cdns_replica_find(&self->zone->replica, record->name, cdns_rr_type(record->type));
    clouddns_status status =
        first ? cdns_replica_copy_set(record->name, first, scratch, NULL) : CLOUDDNS_OK;
    scratch->arena.failed |= status == CLOUDDNS_ERR_NO_MEMORY;
    return first && !status ? scratch->list.items[scratch->list.count - 1] : NULL;
}

/* Whether the replica shows something wrong that no prerequisite can catch. A prerequisite
 * compares the values of a set, but not its TTL. */
static bool needs_closer_look(const update *self)
{
    const cdns_replica *replica = &self->zone->replica;
    CDNS_EACH (const clouddns_record, record, &clouddns_batch_deletes(self->batch)->list) {
        const cdns_replica_rr *stored =
            cdns_replica_find(replica, record->name, cdns_rr_type(record->type));
        if (stored && stored->ttl != record->ttl)
            return true;
    }
    CDNS_EACH (const clouddns_record, record, &clouddns_batch_creates(self->batch)->list)
        if (record->type == CDNS_DNAME || must_clear_name(self, record) ||
            check_placement(self, record) ||
            (record->type == CDNS_CNAME && is_in_the_way(self, record)))
            return true;
    return false;
}

/* Refreshes the replica, and blames every set of the batch that does not fit it. */
static clouddns_status check_against_server(const update *self, clouddns_context *context,
                                            clouddns_error **err)
{
    CDNS_TRY(cdns_rfc2136_refresh_for_reads(self->zone, context, err));
    clouddns_records scratch = {0};
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (const clouddns_record, record, &clouddns_batch_deletes(self->batch)->list) {
        const clouddns_record *stored = find_stored(self, record, &scratch);
        if (!scratch.arena.failed && !(stored && cdns_record_same(stored, record)))
            status = refuse(self, record, CLOUDDNS_ERR_STALE, "has changed or is gone", err);
    }
    bool failed = scratch.arena.failed;
    cdns_records_clear(&scratch);
    if (failed)
        return cdns_no_memory(err);
    const cdns_list *creates = &clouddns_batch_creates(self->batch)->list;
    CDNS_EACH (const clouddns_record, record, creates)
        if (is_in_the_way(self, record))
            status = refuse(self, record, CLOUDDNS_ERR_STALE,
                            "exists already, or conflicts with a CNAME", err);
    CDNS_TRY(status);
    CDNS_EACH (const clouddns_record, record, creates) {
        const char *why = check_placement(self, record);
        if (why)
            status = refuse(self, record, CLOUDDNS_ERR_REJECTED, why, err);
    }
    return status;
}

static clouddns_status prepare(update *self, clouddns_context *context, clouddns_error **err)
{
    CDNS_TRY(cdns_lock_acquire(&self->zone->lock, context, err));
    clouddns_status status =
        self->zone->origin ? CLOUDDNS_OK : cdns_rfc2136_refresh(self->zone, context, err);
    self->is_signed = self->zone->is_signed;
    if (!status)
        status = build_request(self, err);
    if (!status && needs_closer_look(self))
        status = check_against_server(self, context, err);
    cdns_lock_release(&self->zone->lock);
    return status;
}

/* The server does not say which prerequisite failed. */
static clouddns_status find_stale_names(const update *self, clouddns_context *context)
{
    cdns_rfc2136_zone *zone = self->zone;
    CDNS_TRY(cdns_lock_acquire(&zone->lock, context, NULL));
    clouddns_status status = check_against_server(self, context, NULL);
    /* If all fits, the replica is wrong: the zone has changed, and its serial has not. */
    if (!status) {
        zone->origin = NULL;
        status = check_against_server(self, context, NULL);
    }
    cdns_lock_release(&zone->lock);
    return status;
}

static clouddns_status take_result(void *closure, const cdns_response *response, size_t index,
                                   bool *more, clouddns_error **err)
{
    (void)index;
    *more = false;
    const char *zone = ((const update *)closure)->zone->name;
    const char *name = cdns_rcode_name(response->rcode);
    switch (response->rcode) {
    case LDNS_RCODE_NOERROR:
        return CLOUDDNS_OK;
    case LDNS_RCODE_NXDOMAIN:
    case LDNS_RCODE_YXDOMAIN:
    case LDNS_RCODE_NXRRSET:
    case LDNS_RCODE_YXRRSET:
        return cdns_fail(err, CLOUDDNS_ERR_STALE, "the zone has changed since it was read (%s)",
                         name);
    case LDNS_RCODE_NOTAUTH:
    case LDNS_RCODE_NOTIMPL:
        return cdns_fail(err, CLOUDDNS_ERR_DENIED,
                         "the server takes no updates of %s from us (%s); check that it is the "
                         "primary server, and allows them",
                         zone, name);
    default:
        /* BIND gives these for one bad record too, so the library must split the batch. */
        return cdns_fail(err, CLOUDDNS_ERR_REJECTED,
                         "the server answered %s; its update policy or one of its checks forbids "
                         "this change, and its log says which",
                         name);
    }
}

static clouddns_status send_update(update *self, clouddns_context *context, clouddns_error **err)
{
    cdns_exchange exchange = {self->request, take_result, self};
    self->request = NULL;
    clouddns_status status = cdns_rfc2136_exchange(self->zone->client, context, &exchange, err);
    self->zone->updated = true;
    if (status == CLOUDDNS_ERR_STALE && find_stale_names(self, context) == CLOUDDNS_ERR_NO_MEMORY) {
        if (err)
            cdns_error_clear(err);
        return cdns_no_memory(err);
    }
    return status ? status : clouddns_batch_set_token(self->batch, "update", err);
}

clouddns_status cdns_rfc2136_update(cdns_rfc2136_zone *zone, clouddns_context *context,
                                    clouddns_batch *batch, clouddns_error **err)
{
    update self = {zone, batch,
                   .request = cdns_request_new(LDNS_PACKET_UPDATE, zone->name, LDNS_RR_TYPE_SOA)};
    clouddns_status status = self.request ? prepare(&self, context, err) : cdns_no_memory(err);
    if (!status)
        status = send_update(&self, context, err);
    ldns_pkt_free(self.request);
    cdns_table_free(&self.names);
    cdns_arena_free(&self.arena);
    return status;
}
