/* The steps of the Terraform output, and the object that holds the result. */
#include <clouddns/terraform.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/settings.h"
#include "base/text.h"
#include "output/terraform/conflicts.h"
#include "output/terraform/desired.h"
#include "output/terraform/labels.h"
#include "output/terraform/zones.h"

struct clouddns_terraform {
    char *hcl;
    const char *owner;
    cdns_problems problems;
};

/* Terraform would need an alias for each further account, which the output cannot know. */
static clouddns_status check_providers(const clouddns_sync *sync, clouddns_error **err)
{
    CDNS_EACH (const clouddns_provider, provider, &sync->providers) {
        bool usable = !provider->dns.list_zones || cdns_tf_cloud_of(provider);
        for (size_t i = 0; provider->dns.list_zones && i < provider_at; i++)
            usable &= !cdns_equal(provider->name, clouddns_provider_name(sync->providers.items[i]));
        if (!usable)
            return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                             "Terraform output is for route53, google or one of each, and not for "
                             "%s%s",
                             cdns_tf_cloud_of(provider) ? "a second " : "", provider->name);
    }
    return CLOUDDNS_OK;
}

static void write_zone(cdns_tf *work, const cdns_tf_zone *zone)
{
    if (!zone->managed &&
        (zone->live->failure || zone->live->unused || (!zone->origin && zone->sets.count == 0)))
        return;
    zone->cloud->write(work, zone);
    if (!zone->managed || zone->live->zone->is_private)
        return;
    cdns_hcl_open(&work->hcl, "output \"%s_name_servers\"", zone->label);
    cdns_hcl_code(&work->hcl, "value", "%s.name_servers", zone->address);
    cdns_hcl_close(&work->hcl);
}

/* A condition must refer to something, and no workspace has an empty name. */
static void write_failing_precondition(cdns_tf *work)
{
    cdns_hcl *hcl = &work->hcl;
    cdns_tf_report(
        work, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INCOMPLETE, NULL, NULL,
        "the output lacks %s, which Terraform may own and would then destroy, so it makes "
        "`tofu plan` fail; fix the other problems or widen the scope, and generate it again",
        work->omitted);
    cdns_hcl_open(hcl, "resource \"terraform_data\" \"%s\"",
                  cdns_tf_zone_label(work, &(clouddns_zone){"", "incomplete"}, true));
    cdns_hcl_open(hcl, "lifecycle");
    cdns_hcl_open(hcl, "precondition");
    cdns_hcl_code(hcl, "condition", "terraform.workspace == \"\"");
    cdns_hcl_text(hcl, "error_message",
                  cdns_arena_printf(&work->cycle.arena,
                                    "This file lacks %s. Run clouddns terraform again, and fix "
                                    "the problems that it reports.",
                                    work->omitted));
    while (hcl->depth)
        cdns_hcl_close(hcl);
}

/* By label, so that a zone keeps its place once it has an id. */
static int compare_zones(const void *left, const void *right)
{
    const cdns_tf_zone *a = *(const cdns_tf_zone *const *)left;
    const cdns_tf_zone *b = *(const cdns_tf_zone *const *)right;
    int order = strcmp(a->label, b->label);
    return order ? order : strcmp(a->live->provider->name, b->live->provider->name);
}

static clouddns_status generate(cdns_tf *work, const char *state, clouddns_terraform *result,
                                clouddns_error **err)
{
    cdns_cycle *cycle = &work->cycle;
    const char *owner = cycle->sync->config.owner;
    work->adopts = cdns_config_adopts(&cycle->sync->config, CDNS_REGISTRY_NONE, NULL);
    CDNS_TRY(check_providers(cycle->sync, err));
    CDNS_TRY(cdns_tf_read_state(work, state, err));
    CDNS_TRY(cdns_tf_resolve_zones(work, err));
    CDNS_TRY(cdns_tf_plan_desired(work, err));
    cdns_tf_check_conflicts(work);
    cdns_buf_printf(&work->hcl.text,
                    "# Written by `clouddns terraform` for the owner %s. Do not edit.\n", owner);
    cdns_list_sort(&work->zones, compare_zones);
    CDNS_EACH (const cdns_tf_zone, zone, &work->zones)
        write_zone(work, zone);
    if (work->omitted)
        write_failing_precondition(work);
    CDNS_EACH (const clouddns_problem, problem, &cycle->plan->problems.list)
        cdns_problems_add_copy(&result->problems, problem);
    cdns_problems_sort(&result->problems);
    result->owner = cdns_arena_strdup(&result->problems.arena, owner);
    if (!result->owner || cycle->arena.failed || work->scratch.failed ||
        work->incomplete_names.failed)
        return cdns_no_memory(err);
    CDNS_TRY(cdns_plan_check(cycle->plan, err));
    CDNS_TRY(cdns_problems_check(&result->problems, err));
    return cdns_hcl_finish(&work->hcl, &result->hcl, err);
}

static void clear(cdns_tf *work)
{
    CDNS_EACH (cdns_tf_zone, zone, &work->zones) {
        cdns_snapshot_clear(&zone->context);
        cdns_table_free(&zone->owned_names);
        cdns_list_free(&zone->networks);
        cdns_list_free(&zone->sets);
        cdns_table_free(&zone->names);
    }
    CDNS_EACH (clouddns_lookup, lookup, &work->placeholders)
        clouddns_lookup_free(lookup);
    cdns_list_free(&work->placeholders);
    cdns_list_free(&work->zones);
    cdns_list_free(&work->matches);
    cdns_arena_free(&work->scratch);
    cdns_missing_free(&work->missing);
    cdns_list_free(&work->incomplete_names);
    cdns_table_free(&work->state);
    cdns_list_free(&work->state_zones);
    cdns_buf_free(&work->hcl.text);
    cdns_buf_free(&work->hcl.pending);
    clouddns_endpoints_free(work->wanted);
}

clouddns_status clouddns_sync_terraform(clouddns_sync *sync, clouddns_context *context,
                                        const clouddns_endpoints *endpoints,
                                        const char *const *settings, clouddns_terraform **out,
                                        clouddns_error **err)
{
    static const char *const keys[] = {"state", NULL};
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(endpoints, err);
    CDNS_TRY(cdns_settings_check(settings, keys, "terraform", err));
    clouddns_terraform *result = calloc(1, sizeof *result);
    if (!result)
        return cdns_no_memory(err);
    cdns_tf work = {0};
    clouddns_status status =
        cdns_cycle_begin(&work.cycle, sync, context, endpoints, CDNS_REFRESH_NOW, err);
    if (!status)
        status = generate(&work, cdns_settings_get(settings, "state"), result, err);
    clear(&work);
    if (status)
        clouddns_terraform_free(result);
    else
        *out = result;
    return cdns_cycle_end(&work.cycle, status, NULL);
}

clouddns_status clouddns_terraform_render(const clouddns_terraform *terraform,
                                          clouddns_format format, char **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(terraform, err);
    cdns_buf text = {0};
    if (format == CLOUDDNS_FORMAT_JSON) {
        cdns_buf_add(&text, "{\"version\": 1");
        cdns_json_add_field(&text, "owner", terraform->owner);
        cdns_json_add_field(&text, "hcl", terraform->hcl);
        cdns_problems_add_json(&text, &terraform->problems);
        cdns_buf_add(&text, "}\n");
    } else {
        cdns_buf_add(&text, terraform->hcl);
    }
    return cdns_buf_finish(&text, out, err);
}

const char *clouddns_terraform_hcl(const clouddns_terraform *terraform)
{
    return terraform ? terraform->hcl : NULL;
}

size_t clouddns_terraform_problem_count(const clouddns_terraform *terraform)
{
    return terraform ? terraform->problems.list.count : 0;
}

const clouddns_problem *clouddns_terraform_problem(const clouddns_terraform *terraform,
                                                   size_t index)
{
    return terraform ? cdns_list_at(&terraform->problems.list, index) : NULL;
}

bool clouddns_terraform_has_errors(const clouddns_terraform *terraform)
{
    return terraform && cdns_problems_have_errors(&terraform->problems);
}

void clouddns_terraform_free(clouddns_terraform *terraform)
{
    if (!terraform)
        return;
    free(terraform->hcl);
    cdns_problems_free(&terraform->problems);
    free(terraform);
}
