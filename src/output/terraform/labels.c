/* The names of resources. Users' states hold them, and Terraform destroys what is renamed, so they
 * may never change. */
#include "output/terraform/labels.h"

#include "base/digest.h"
#include "base/os.h"
#include "base/text.h"

enum {
    DIGEST_LENGTH = 12
};

static void add_word(cdns_buf *label, const char *word)
{
    if (!word)
        return;
    if (!label->length && cdns_is_digit(*word))
        cdns_buf_add_char(label, '_');
    for (; *word; word++) {
        if (*word == '*')
            cdns_buf_add(label, "star");
        else
            cdns_buf_add_char(label, (char)(cdns_is_alnum(*word) ? cdns_lower(*word) : '_'));
    }
    cdns_buf_add_char(label, '_');
}

/* The words are for people, and the digest of them and of `scope` keeps labels apart. */
static const char *label_of(cdns_tf *work, const char *scope, const char *first, const char *second,
                            const char *third)
{
    const char *const words[] = {first, second, third};
    cdns_buf label = {0};
    cdns_buf key = {0};
    cdns_buf_add(&key, scope ? scope : "");
    for (size_t i = 0; i < CDNS_COUNT(words); i++) {
        add_word(&label, words[i]);
        cdns_buf_printf(&key, "\n%s", words[i] ? words[i] : "");
    }
    char digest[DIGEST_LENGTH + 1];
    cdns_digest(cdns_buf_text(&key), key.length, DIGEST_LENGTH, digest);
    const char *kept = cdns_arena_printf(&work->cycle.arena, "%s%s", cdns_buf_text(&label), digest);
    work->cycle.arena.failed |= label.failed || key.failed;
    cdns_buf_free(&label);
    cdns_buf_free(&key);
    return kept ? kept : "";
}

/* A managed zone's label must be the same before it has an id, and after. */
const char *cdns_tf_zone_label(cdns_tf *work, const clouddns_zone *zone, bool managed)
{
    const char *scope = cdns_arena_printf(&work->cycle.arena, "%s %s",
                                          work->cycle.sync->config.owner, managed ? "" : zone->id);
    return label_of(work, scope, zone->name, zone->is_private ? "private" : NULL, NULL);
}

/* An A record and a CNAME share a resource, so that Terraform swaps them in one change. */
static const char *set_label(cdns_tf *work, const char *zone_label, const char *name,
                             const char *type, const char *set_id)
{
    bool usual = cdns_equal(type, "A") || cdns_equal(type, "CNAME");
    return label_of(work, zone_label, name, usual ? NULL : type, set_id);
}

const char *cdns_tf_set_label(cdns_tf *work, const cdns_tf_zone *zone, const clouddns_record *set)
{
    return set_label(work, zone->label, set->name, clouddns_record_type(set),
                     zone->live->provider->capabilities->folded_sets ? NULL
                                                                     : cdns_record_set_id(set));
}

const char *cdns_tf_network_label(cdns_tf *work, const cdns_tf_zone *zone, const char *network)
{
    return label_of(work, zone->label, zone->live->name, "network", network);
}

const char *cdns_tf_label_digest(const char *label)
{
    return *label ? label + strlen(label) - DIGEST_LENGTH : "";
}

static const char *label_after(const char *address, const char *type)
{
    return cdns_after(cdns_after(address, type), ".");
}

clouddns_status cdns_tf_read_state(cdns_tf *work, const char *text, clouddns_error **err)
{
    cdns_arena *arena = &work->cycle.arena;
    for (size_t number = 1; text && *text; number++) {
        const char *line = text;
        size_t length = strcspn(text, "\n");
        text += length + (text[length] != '\0');
        length = cdns_trim(&line, length);
        if (length == 0)
            continue;
        const char *label = cdns_memrchr(line, '.', length);
        if (!label || !(cdns_is_alnum(*line) || *line == '_'))
            return cdns_fail(
                err, CLOUDDNS_ERR_INPUT,
                "line %zu of the state is not a resource address; give what `tofu state "
                "list` prints",
                number);
        const char *type = cdns_memrchr(line, '.', (size_t)(label - line));
        type = type ? type + 1 : line;
        const char *address = cdns_arena_strndup(arena, type, (size_t)(line + length - type));
        if (!address || !cdns_table_intern(&work->state, arena, address))
            return cdns_no_memory(err);
        if (label_after(address, cdns_tf_aws.zone_type) ||
            label_after(address, cdns_tf_google.zone_type))
            CDNS_TRY(cdns_list_add(&work->state_zones, address, err));
    }
    return CLOUDDNS_OK;
}

bool cdns_tf_state_has(cdns_tf *work, const char *type, const char *label)
{
    const char *address =
        work->state.count ? cdns_arena_printf(&work->cycle.arena, "%s.%s", type, label) : NULL;
    return address && cdns_table_get(&work->state, address);
}

bool cdns_tf_state_has_endpoint(cdns_tf *work, const clouddns_endpoint *endpoint)
{
    cdns_type given = endpoint->options->type;
    const char *const types[] = {given == CDNS_OTHER ? "A" : cdns_type_name(given),
                                 given == CDNS_OTHER ? "AAAA" : NULL, NULL};
    CDNS_EACH (const char, address, &work->state_zones) {
        bool aws = label_after(address, cdns_tf_aws.zone_type);
        const cdns_tf_cloud *cloud = aws ? &cdns_tf_aws : &cdns_tf_google;
        const char *zone = label_after(address, cloud->zone_type);
        const char *set_id =
            aws ? cdns_attribute_of(endpoint->options->attributes, CDNS_SET_ID) : NULL;
        for (const char *const *type = types; *type; type++)
            if (cdns_tf_state_has(work, cloud->record_type,
                                  set_label(work, zone, endpoint->name, *type, set_id)))
                return true;
    }
    return false;
}
