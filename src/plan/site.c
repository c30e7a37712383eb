#include "plan/site.h"

#include "base/text.h"

static int compare_sites(const void *left, const void *right)
{
    const cdns_site *a = *(const cdns_site *const *)left;
    const cdns_site *b = *(const cdns_site *const *)right;
    int order = strcmp(a->name, b->name);
    order = order ? order : a->zone->is_private - b->zone->is_private;
    order = order ? order : strcmp(a->zone->id, b->zone->id);
    return order ? order : cdns_compare(a->provider_name, b->provider_name);
}

static bool is_picked(const cdns_site *site, const cdns_rules *rules)
{
    return site->declared || cdns_rules_pick_by_id(rules, site->zone);
}

static void settle_twins(cdns_site *site, const cdns_site *first, const cdns_rules *rules)
{
    size_t rivals = 0;
    bool rival_picked = false;
    for (const cdns_site *other = first; other; other = other->twin) {
        if (other != site && other->zone->is_private == site->zone->is_private) {
            rivals++;
            rival_picked |= is_picked(other, rules);
        }
    }
    bool picked = is_picked(site, rules);
    site->passed_over = !picked && rival_picked;
    site->ambiguous = !picked && !rival_picked && rivals > 0;
}

bool cdns_sites_index(cdns_sites *sites, const cdns_rules *rules)
{
    cdns_table_free(&sites->by_name);
    cdns_list_sort(&sites->all, compare_sites);
    sites->shortest_name = SIZE_MAX;
    sites->longest_name = 0;
    for (size_t i = sites->all.count; i-- > 0;) {
        cdns_site *site = sites->all.items[i];
        site->twin = cdns_table_get(&sites->by_name, site->name);
        site->in_reach = cdns_rules_reach_into(rules, site->name);
        if (strlen(site->name) > sites->longest_name)
            sites->longest_name = strlen(site->name);
        if (strlen(site->name) < sites->shortest_name)
            sites->shortest_name = strlen(site->name);
        if (!cdns_table_put(&sites->by_name, site))
            return false;
    }
    CDNS_EACH (cdns_site, site, &sites->all)
        settle_twins(site, cdns_table_get(&sites->by_name, site->name), rules);
    return true;
}

void cdns_sites_holding(const cdns_sites *sites, const char *name, cdns_list *out)
{
    cdns_list_truncate(out, 0);
    const char *end = name + strlen(name);
    for (; name && (size_t)(end - name) >= sites->shortest_name; name = cdns_name_parent(name)) {
        if ((size_t)(end - name) > sites->longest_name)
            continue;
        for (const cdns_site *site = cdns_table_get(&sites->by_name, name); site; site = site->twin)
            if (!site->passed_over)
                cdns_list_push(out, site);
    }
}

const cdns_site *cdns_sites_nearest(const cdns_sites *sites, const char *name)
{
    const cdns_site *nearest = NULL;
    size_t least = SIZE_MAX;
    CDNS_EACH (const cdns_site, site, &sites->all) {
        for (const char *tail = name; tail && *site->zone->id; tail = cdns_name_parent(tail)) {
            /* Relative to the zone's length, or a short zone would be near to everything. */
            size_t distance =
                cdns_edit_distance(tail, site->name) * 1000 / (strlen(site->name) + 1);
            if (distance < least) {
                least = distance;
                nearest = site;
            }
        }
    }
    return nearest;
}

bool cdns_site_is_usable(const cdns_site *site)
{
    return site->in_reach && !site->ambiguous && !site->passed_over && !site->failure;
}

bool cdns_site_miss(cdns_site *site, const char *name)
{
    /* A name that is known, and asked for again, is no reason to read the zone anew. */
    bool known = cdns_snapshot_knows(&site->snapshot, cdns_snapshot_find(&site->snapshot, name));
    site->misses_all |= !known && site->misses.count >= site->miss_limit;
    if (site->misses_all)
        return true;
    cdns_node *node = cdns_snapshot_obtain(&site->snapshot, name);
    if (!node || node->missed)
        return node != NULL;
    node->missed = cdns_list_push(&site->misses, node);
    return node->missed;
}

void cdns_site_clear_misses(cdns_site *site)
{
    CDNS_EACH (cdns_node, node, &site->misses)
        node->missed = false;
    cdns_list_free(&site->misses);
    site->misses_all = false;
}

void cdns_sites_clear(cdns_sites *sites)
{
    cdns_list_free(&sites->all);
    cdns_table_free(&sites->by_name);
}
