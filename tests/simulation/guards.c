/* Everything happens twice, on two providers. Only the second also gets read-only calls, so any
 * difference between the two comes from those. */
#include "guards.h"

#include <stdlib.h>
#include <string.h>

enum {
    COPIES = 2,
    STEPS = 60,
    LASTING_NAMES = 20,
    PREVIEWS = 16,
    PREVIEW_LIFE_MS = 20000,
};

typedef struct {
    clouddns_provider *provider;
    clouddns_sync *syncs[CLUSTERS];
    clouddns_sync *neighbour; /* another owner, who delegates */
} copy;

static struct {
    size_t zone_count;
    bool upsert_only;
    copy copies[COPIES];
    cluster_input inputs[CLUSTERS];
    cluster_input corrected[CLUSTERS]; /* each input before it last went wrong */
    hold holds[CLUSTERS];
    bool delegations[MOST_ZONES];
    published live;
    const char *names[SERVICES];
} guarded;

size_t zone_of(size_t service)
{
    return guarded.zone_count ? service % guarded.zone_count : 0;
}

const char *zone_name(size_t position)
{
    return text("z%zu.test", position);
}

bool is_below_delegation(size_t service)
{
    return service >= SERVICES - 8;
}

const char *service_name(size_t service)
{
    return guarded.names[service];
}

static clouddns_endpoints *endpoints_for(int cluster, const cluster_input *input)
{
    static const char *const addresses[CLUSTERS][BAD_ADDRESS + 1] = {
        {NULL, "198.18.0.1", "198.18.0.2", NULL, "198.18.0.256"},
        {NULL, "198.18.1.1", "198.18.1.2", NULL, "198.18.1.256"}};
    clouddns_endpoints *endpoints;
    must(clouddns_endpoints_new(&endpoints, NULL));
    for (size_t i = 0; i < SERVICES; i++)
        if (input->of[i])
            must(clouddns_endpoints_add(endpoints, service_name(i),
                                        STRINGS(addresses[cluster][input->of[i]]), NULL, NULL));
    return endpoints;
}

static void note_record(const clouddns_record *record, size_t position, published *out)
{
    const char *name = clouddns_record_name(record);
    out->delegated[position] |= strncmp(name, "team.", 5) == 0;
    if (strcmp(clouddns_record_type(record), "A") != 0)
        return;
    size_t service = strtoul(name + 1, NULL, 10);
    const char *address = clouddns_record_target(record, 0) + strlen("198.18.");
    out->cluster[service] = address[0] - '0';
    out->address[service] = (service_state)(address[2] - '0');
}

static published read_zones(clouddns_provider *provider)
{
    published found = {0};
    clouddns_zones *zones;
    must(clouddns_provider_list_zones(provider, NULL, &zones, NULL));
    const clouddns_zone *in;
    for (size_t at = 0; (in = clouddns_zones_item(zones, at)); at++) {
        clouddns_records *records;
        must(clouddns_provider_read_zone(provider, NULL, in, &records, NULL));
        const clouddns_record *record;
        for (size_t i = 0; (record = clouddns_records_item(records, i)); i++)
            note_record(record, strtoul(clouddns_zone_name(in) + 1, NULL, 10), &found);
        clouddns_records_free(records);
    }
    clouddns_zones_free(zones);
    return found;
}

static void restart(int cluster)
{
    trace("cluster %d starts", cluster);
    run.restarts++;
    for (copy *each = guarded.copies; each < guarded.copies + COPIES; each++) {
        clouddns_sync_free(each->syncs[cluster]);
        must(clouddns_sync_new(each->provider, "shop",
                               STRINGS(cluster ? "cluster_id=west" : "cluster_id=east",
                                       guarded.upsert_only ? "policy=upsert-only" : NULL),
                               &each->syncs[cluster], NULL));
    }
}

static void compare_reports(clouddns_plan *const reports[COPIES])
{
    char *texts[COPIES];
    for (size_t i = 0; i < COPIES; i++)
        must(clouddns_plan_render(reports[i], CLOUDDNS_FORMAT_JSON, &texts[i], NULL));
    trace("%s", texts[0]);
    if (strcmp(texts[0], texts[1]) != 0)
        broken("a read-only call changed a later result:\n%s\n%s", texts[0], texts[1]);
    run.plans_compared++;
    for (size_t i = 0; i < COPIES; i++)
        clouddns_string_free(texts[i]);
}

/* Returns whether removals were held. */
static bool apply(int cluster, bool allowed)
{
    trace("cluster %d applies%s", cluster, allowed ? ", and allows a mass delete" : "");
    clouddns_context *context;
    must(clouddns_context_new(NULL, NULL, &context, NULL));
    must(clouddns_context_configure(context, STRINGS(allowed ? "allow_mass_delete=true" : NULL),
                                    NULL));
    clouddns_endpoints *endpoints = endpoints_for(cluster, &guarded.inputs[cluster]);
    clouddns_plan *reports[COPIES];
    for (size_t i = 0; i < COPIES; i++)
        must(clouddns_sync_apply(guarded.copies[i].syncs[cluster], context, endpoints, &reports[i],
                                 NULL));
    compare_reports(reports);
    published after = read_zones(guarded.copies[0].provider);
    for (size_t i = 0; i < SERVICES; i++)
        after.creator[i] = guarded.live.address[i] ? guarded.live.creator[i] : cluster;
    check_guards(&(guarded_run){cluster, &guarded.inputs[cluster], allowed, &guarded.live, &after,
                                reports[0]},
                 &guarded.holds[cluster]);
    guarded.live = after;
    bool held = has_problem(reports[0], "mass-delete", NULL);
    run.holds += held;
    for (size_t i = 0; i < COPIES; i++)
        clouddns_plan_free(reports[i]);
    clouddns_endpoints_free(endpoints);
    clouddns_context_free(context);
    return held;
}

static void only_read(int cluster)
{
    static const cluster_input empty;
    const cluster_input *inputs[] = {&empty, &guarded.inputs[cluster], &guarded.corrected[cluster]};
    clouddns_endpoints *endpoints = endpoints_for(cluster, inputs[roll(3)]);
    clouddns_sync *sync = guarded.copies[1].syncs[cluster];
    clouddns_plan *plan = NULL;
    char *explanation = NULL;
    must(chance(50) ? clouddns_sync_plan(sync, NULL, endpoints, &plan, NULL)
                    : clouddns_sync_explain(sync, NULL, endpoints, service_name(roll(SERVICES)),
                                            CLOUDDNS_FORMAT_TEXT, &explanation, NULL));
    clouddns_string_free(explanation);
    clouddns_plan_free(plan);
    clouddns_endpoints_free(endpoints);
}

static void change_delegation(void)
{
    guarded.delegations[zone_of(SERVICES - 1 - roll(8))] ^= true;
    clouddns_endpoints *endpoints;
    must(clouddns_endpoints_new(&endpoints, NULL));
    for (size_t at = 0; at < guarded.zone_count; at++)
        if (guarded.delegations[at])
            must(clouddns_endpoints_add(endpoints, text("team.%s", zone_name(at)),
                                        STRINGS("ns.example.net"), STRINGS("type=NS"), NULL));
    for (const copy *each = guarded.copies; each < guarded.copies + COPIES; each++) {
        clouddns_plan *report;
        must(clouddns_sync_apply(each->neighbour, NULL, endpoints, &report, NULL));
        clouddns_plan_free(report);
    }
    clouddns_endpoints_free(endpoints);
    published after = read_zones(guarded.copies[0].provider);
    check_delegations(&guarded.live, &after);
    memcpy(after.creator, guarded.live.creator, sizeof after.creator);
    guarded.live = after;
}

/* As with a wrong file or namespace: many names go, and many others may come. */
static void break_input(int cluster)
{
    unsigned lost = 30 + roll(71);
    unsigned gained = roll(101);
    trace("the input of cluster %d loses %u%% and gains %u%%", cluster, lost, gained);
    cluster_input *input = &guarded.inputs[cluster];
    guarded.corrected[cluster] = *input;
    for (service_state *state = input->of; state < input->of + SERVICES; state++)
        if (chance(*state ? lost : gained))
            *state = *state ? ABSENT : OLD_ADDRESS;
}

static void correct_input(int cluster)
{
    trace("the input of cluster %d goes back to what it was", cluster);
    guarded.inputs[cluster] = guarded.corrected[cluster];
}

static void change_services(int cluster)
{
    static const char *const words[] = {"absent", "at its old address", "at its new address",
                                        "pending", "invalid"};
    for (unsigned left = roll(8); left > 0; left--) {
        service_state state = chance(50) ? ABSENT : 1 + roll(BAD_ADDRESS);
        size_t service = roll(SERVICES);
        trace("in cluster %d, %s was %s and is %s", cluster, service_name(service),
              words[guarded.inputs[cluster].of[service]], words[state]);
        guarded.inputs[cluster].of[service] = state;
    }
}

static void take_guarded_step(int cluster)
{
    the.step++;
    run.steps++;
    unsigned deed = roll(100);
    if (deed < 35)
        (void)apply(cluster, chance(8));
    else if (deed < 55)
        change_services(cluster);
    else if (deed < 62)
        break_input(cluster);
    else if (deed < 66)
        correct_input(cluster);
    else if (deed < 80)
        only_read(cluster);
    else if (deed < 88)
        restart(cluster);
    else if (deed < 92)
        change_delegation();
    else
        pass_time((uint64_t)roll(20) * INTERVAL_MS);
}

static void replace_previews(void)
{
    service_state *previews = guarded.inputs[0].of + LASTING_NAMES;
    for (size_t i = 0; i < PREVIEWS; i++) {
        the.step++;
        run.steps++;
        previews[i] = ABSENT;
        previews[i + 1] = OLD_ADDRESS;
        pass_time(PREVIEW_LIFE_MS);
        if (apply(0, false))
            broken("short-lived names caused a hold");
    }
}

static void build_guarded_world(void)
{
    memset(&guarded, 0, sizeof guarded);
    guarded.zone_count = chance(50) ? 1 + roll(3) : MOST_ZONES - roll(12);
    guarded.upsert_only = chance(10);
    const char *zones[MOST_ZONES + 1] = {NULL};
    for (size_t at = 0; at < guarded.zone_count; at++)
        zones[at] = text("zone=%s", zone_name(at));
    for (size_t i = 0; i < SERVICES; i++)
        guarded.names[i] =
            text("n%zu.%s%s", i, is_below_delegation(i) ? "team." : "", zone_name(zone_of(i)));
    for (copy *each = guarded.copies; each < guarded.copies + COPIES; each++) {
        must(clouddns_provider_open("memory:local=true", zones, &each->provider, NULL));
        must(clouddns_sync_new(each->provider, "network", NULL, &each->neighbour, NULL));
    }
    for (int cluster = 0; cluster < CLUSTERS; cluster++)
        restart(cluster);
    for (size_t i = 0; i < LASTING_NAMES; i++)
        guarded.inputs[0].of[i] = OLD_ADDRESS;
}

void run_guarded_world(uint64_t seed)
{
    begin_world(seed);
    build_guarded_world();
    (void)apply(0, false);
    if (chance(10))
        replace_previews();
    unsigned clusters = chance(30) ? CLUSTERS : 1;
    while (the.step < STEPS)
        take_guarded_step((int)roll(clusters));
    for (const copy *each = guarded.copies; each < guarded.copies + COPIES; each++) {
        for (size_t i = 0; i < CLUSTERS; i++)
            clouddns_sync_free(each->syncs[i]);
        clouddns_sync_free(each->neighbour);
        clouddns_provider_free(each->provider);
    }
    end_world();
}
