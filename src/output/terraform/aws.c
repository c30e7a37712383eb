/* The resources of Terraform's AWS provider. */
#include "base/text.h"
#include "output/terraform/desired.h"
#include "output/terraform/labels.h"
#include "output/terraform/references.h"
#include "output/terraform/zones.h"

#define ZONE_TYPE "aws_route53_zone"
#define RECORD_TYPE "aws_route53_record"
#define ASSOCIATION_TYPE "aws_route53_zone_association"

/* What comes after the region, if there is one. */
static const char *vpc_of(const char *network)
{
    const char *reference = cdns_after(network, CDNS_TERRAFORM_SCHEME);
    const char *slash = strchr(network, '/');
    return reference ? reference : slash ? slash + 1 : network;
}

static bool check_network(cdns_tf *work, const cdns_tf_zone *zone, const char *network)
{
    bool valid = cdns_after(network, CDNS_TERRAFORM_SCHEME) ||
                 (*network != '/' && cdns_after(vpc_of(network), "vpc-"));
    if (!valid)
        cdns_tf_refuse_network(work, zone, network,
                               "write REGION/VPC, such as eu-west-1/vpc-0a1b2c");
    return valid;
}

static void write_vpc(cdns_tf *work, const char *network)
{
    const char *vpc = vpc_of(network);
    if (cdns_after(network, CDNS_TERRAFORM_SCHEME)) {
        cdns_hcl_code(&work->hcl, "vpc_id", "%s", vpc);
        return;
    }
    cdns_hcl_text(&work->hcl, "vpc_id", vpc);
    if (vpc != network)
        cdns_hcl_text(&work->hcl, "vpc_region",
                      cdns_arena_strndup(&work->cycle.arena, network, (size_t)(vpc - network) - 1));
}

static void write_managed_zone(cdns_tf *work, const cdns_tf_zone *zone)
{
    cdns_hcl *hcl = &work->hcl;
    if (zone->live->zone->is_private && zone->networks.count == 0) {
        cdns_tf_report(work, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID, zone->live->name,
                       zone->origin,
                       "a private hosted zone needs a VPC; list one under `networks`");
        cdns_tf_mark_incomplete(work, "a network");
    }
    cdns_hcl_open(hcl, "resource \"" ZONE_TYPE "\" \"%s\"", zone->label);
    cdns_hcl_text(hcl, "name", zone->live->name);
    cdns_hcl_text(hcl, "comment", work->comment);
    CDNS_EACH (const char, network, &zone->networks) {
        if (!check_network(work, zone, network))
            continue;
        cdns_hcl_open(hcl, "vpc");
        write_vpc(work, network);
        cdns_hcl_close(hcl);
    }
    cdns_hcl_close(hcl);
}

/* Once a VPC is attached, nothing in Route 53 tells who did it. An association that dropped out of
 * the output would be undone, and one for a VPC that someone else attached cannot be created. So a
 * note in the zone says which are Terraform's. A reference is always Terraform's, and needs none.
 */
static void write_association(cdns_tf *work, const cdns_tf_zone *zone, const char *network)
{
    cdns_hcl *hcl = &work->hcl;
    const char *label = cdns_tf_network_label(work, zone, vpc_of(network));
    const char *note = cdns_arena_printf(&work->cycle.arena, "vpc-%s." CDNS_MARKER_LABEL ".%s",
                                         cdns_tf_label_digest(label), zone->live->name);
    bool needs_note = !cdns_after(network, CDNS_TERRAFORM_SCHEME);
    if (!note || (needs_note && cdns_zone_has_network(zone->live->zone, network) &&
                  !cdns_node_set(cdns_snapshot_find(zone->live->snapshot, note), CDNS_TXT, NULL) &&
                  !cdns_tf_state_has(work, ASSOCIATION_TYPE, label)))
        return;
    if (needs_note) {
        cdns_hcl_open(hcl, "resource \"" RECORD_TYPE "\" \"%s\"", label);
        cdns_hcl_code(hcl, "zone_id", "%s.zone_id", zone->address);
        cdns_hcl_text(hcl, "name", note);
        cdns_hcl_text(hcl, "type", "TXT");
        cdns_hcl_code(hcl, "ttl", "%d", CDNS_MARKER_TTL);
        cdns_hcl_code(hcl, "records", "[\"Terraform attached a VPC for clouddns owner %s\"]",
                      work->cycle.sync->config.owner);
        cdns_hcl_close(hcl);
    }
    cdns_hcl_open(hcl, "resource \"" ASSOCIATION_TYPE "\" \"%s\"", label);
    cdns_hcl_code(hcl, "zone_id", "%s.zone_id", zone->address);
    write_vpc(work, network);
    if (needs_note)
        cdns_hcl_code(hcl, "depends_on", "[" RECORD_TYPE ".%s]", label);
    cdns_hcl_close(hcl);
}

static void write_existing_zone(cdns_tf *work, const cdns_tf_zone *zone)
{
    cdns_hcl_open(&work->hcl, "data \"" ZONE_TYPE "\" \"%s\"", zone->label);
    cdns_hcl_text(&work->hcl, "zone_id", zone->live->zone->id);
    cdns_hcl_close(&work->hcl);
    CDNS_EACH (const char, network, &zone->networks) {
        bool repeated = false;
        for (size_t i = 0; i < network_at; i++)
            repeated |= cdns_equal(vpc_of(zone->networks.items[i]), vpc_of(network));
        if (!repeated && check_network(work, zone, network))
            write_association(work, zone, network);
    }
}

/* Route 53's escapes are octal, and Terraform puts the outer quotes around a TXT value itself. */
static void add_value(cdns_buf *out, cdns_type type, const char *formatted)
{
    cdns_buf value = {0};
    const char *end = formatted + strlen(formatted) - (type == CDNS_TXT);
    for (const char *c = formatted + (type == CDNS_TXT); c < end;) {
        if (*c == '\\' && cdns_is_digit(c[1])) {
            cdns_buf_printf(&value, "\\%03o", (unsigned)cdns_zone_char(&c));
        } else {
            size_t length = *c == '\\' && c[1] ? 2 : 1;
            cdns_buf_add_bytes(&value, c, length);
            c += length;
        }
    }
    cdns_hcl_quote(out, cdns_buf_text(&value));
    out->failed |= value.failed;
    cdns_buf_free(&value);
}

static void write_values(cdns_hcl *hcl, const clouddns_record *set)
{
    cdns_buf values = {0};
    for (size_t i = 0; i < set->value_count; i++) {
        const char *reference = cdns_tf_reference_in(set, clouddns_record_target(set, i));
        cdns_buf_add(&values, values.length ? ", " : "");
        if (reference)
            cdns_buf_add(&values, reference);
        else
            add_value(&values, set->type, clouddns_record_value(set, i));
    }
    cdns_hcl_code(hcl, "ttl", "%u", (unsigned)set->ttl);
    cdns_hcl_code(hcl, "records", "[%s]", cdns_buf_text(&values));
    hcl->text.failed |= values.failed;
    cdns_buf_free(&values);
}

static void write_text_or_reference(cdns_hcl *hcl, const char *key, const clouddns_record *set,
                                    const char *value)
{
    const char *reference = cdns_tf_reference_in(set, value);
    if (reference)
        cdns_hcl_code(hcl, key, "%s", reference);
    else
        cdns_hcl_text(hcl, key, value);
}

/* Route 53 refuses an alias to a name in the same zone until that name exists. */
static void write_dependencies(cdns_hcl *hcl, const cdns_tf_zone *zone, const char *target)
{
    cdns_buf addresses = {0};
    const cdns_tf_set *other;
    for (size_t i = cdns_tf_first_set(zone, target);
         (other = cdns_list_at(&zone->sets, i)) && cdns_equal(other->name, target); i++)
        if (!other->blocked && cdns_type_class(other->set->type) == CDNS_A)
            cdns_buf_printf(&addresses, "%s" RECORD_TYPE ".%s", addresses.length ? ", " : "",
                            other->label);
    if (addresses.length)
        cdns_hcl_code(hcl, "depends_on", "[%s]", cdns_buf_text(&addresses));
    hcl->text.failed |= addresses.failed;
    cdns_buf_free(&addresses);
}

static void write_alias(cdns_hcl *hcl, const cdns_tf_zone *zone, const clouddns_record *set)
{
    const char *alias_zone = set->attributes->of[CDNS_ALIAS_ZONE];
    bool same_zone =
        cdns_equal(alias_zone, CDNS_OWN_ZONE) || cdns_equal(alias_zone, zone->live->zone->id);
    cdns_hcl_open(hcl, "alias");
    write_text_or_reference(hcl, "name", set, set->targets);
    if (same_zone)
        cdns_hcl_code(hcl, "zone_id", "%s.zone_id", zone->address);
    else
        write_text_or_reference(hcl, "zone_id", set, alias_zone);
    cdns_hcl_code(hcl, "evaluate_target_health", "%s", set->attributes->of[CDNS_EVALUATE_HEALTH]);
    cdns_hcl_close(hcl);
    if (same_zone)
        write_dependencies(hcl, zone, set->targets);
}

static void write_geoproximity(cdns_tf *work, const cdns_attributes *attributes)
{
    cdns_hcl *hcl = &work->hcl;
    const char *coordinates = attributes->of[CDNS_COORDINATES];
    cdns_hcl_text(hcl, "aws_region", attributes->of[CDNS_PROXIMITY_REGION]);
    cdns_hcl_text(hcl, "local_zone_group", attributes->of[CDNS_LOCAL_ZONE_GROUP]);
    if (attributes->of[CDNS_BIAS])
        cdns_hcl_code(hcl, "bias", "%s", attributes->of[CDNS_BIAS]);
    if (!coordinates)
        return;
    size_t length = strcspn(coordinates, ",");
    cdns_hcl_open(hcl, "coordinates");
    cdns_hcl_text(hcl, "latitude", cdns_arena_strndup(&work->cycle.arena, coordinates, length));
    cdns_hcl_text(hcl, "longitude", coordinates + length + 1);
    cdns_hcl_close(hcl);
}

static void write_routing(cdns_tf *work, const cdns_attributes *attributes)
{
    cdns_hcl *hcl = &work->hcl;
    cdns_routing routing = cdns_attributes_routing(attributes);
    cdns_hcl_text(hcl, "set_identifier", cdns_attribute_of(attributes, CDNS_SET_ID));
    cdns_hcl_text(hcl, "health_check_id", cdns_attribute_of(attributes, CDNS_HEALTH_CHECK));
    if (routing == CDNS_BY_MULTIVALUE)
        cdns_hcl_code(hcl, "multivalue_answer_routing_policy", "true");
    if (routing == CDNS_SIMPLE || routing == CDNS_BY_MULTIVALUE)
        return;
    cdns_hcl_open(hcl, "%s_routing_policy", cdns_routing_names[routing]);
    if (routing == CDNS_WEIGHTED)
        cdns_hcl_code(hcl, "weight", "%s", attributes->of[CDNS_WEIGHT]);
    cdns_hcl_text(hcl, "type", attributes->of[CDNS_FAILOVER]);
    cdns_hcl_text(hcl, "region", attributes->of[CDNS_REGION]);
    for (cdns_attribute attribute = CDNS_CONTINENT; attribute <= CDNS_SUBDIVISION; attribute++)
        cdns_hcl_text(hcl, cdns_attribute_keys[attribute], attributes->of[attribute]);
    write_geoproximity(work, attributes);
    cdns_hcl_close(hcl);
}

static void write_record(cdns_tf *work, const cdns_tf_zone *zone, const cdns_tf_set *wanted)
{
    cdns_hcl *hcl = &work->hcl;
    const clouddns_record *set = wanted->set;
    cdns_hcl_open(hcl, "resource \"" RECORD_TYPE "\" \"%s\"", wanted->label);
    cdns_hcl_code(hcl, "zone_id", "%s.zone_id", zone->address);
    cdns_hcl_text(hcl, "name", set->name);
    cdns_hcl_text(hcl, "type", cdns_type_name(set->type));
    if (!clouddns_record_is_alias(set))
        write_values(hcl, set);
    if (work->adopts)
        cdns_hcl_code(hcl, "allow_overwrite", "true");
    write_routing(work, set->attributes);
    if (clouddns_record_is_alias(set))
        write_alias(hcl, zone, set);
    cdns_hcl_close(hcl);
}

static void write_zone(cdns_tf *work, const cdns_tf_zone *zone)
{
    if (zone->managed)
        write_managed_zone(work, zone);
    else
        write_existing_zone(work, zone);
    CDNS_EACH (const cdns_tf_set, wanted, &zone->sets)
        if (!wanted->blocked)
            write_record(work, zone, wanted);
}

const cdns_tf_cloud cdns_tf_aws = {"route53", ZONE_TYPE, RECORD_TYPE, .write = write_zone};
