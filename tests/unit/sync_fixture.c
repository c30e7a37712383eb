#include "sync_fixture.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/buf.h"
#include "base/settings.h"

clouddns_provider *provider;
clouddns_zones *zones;
clouddns_sync *syncer;
clouddns_endpoints *wanted;
static cdns_buf told;
static uint64_t page_size;

void restart(const char *const *settings)
{
    clouddns_sync_free(syncer);
    ASSERT_OK(clouddns_sync_new(provider, "me", settings, &syncer, &error));
}

static clouddns_status list_zones(void *self, clouddns_context *context, clouddns_zones *into,
                                  clouddns_error **err)
{
    (void)self, (void)context;
    return clouddns_zones_add(into, "Z1", "example.com", NULL, err);
}

static clouddns_status read_page(void *self, clouddns_context *context, clouddns_page *page,
                                 clouddns_error **err)
{
    clouddns_records *records;
    CDNS_TRY(
        clouddns_provider_read_zone(self, context, clouddns_zones_item(zones, 0), &records, err));
    const char *cursor = clouddns_page_cursor(page);
    size_t first = cursor ? strtoul(cursor, NULL, 10) : 0;
    size_t count = clouddns_records_item_count(records);
    bool one_name = clouddns_page_range(page) == CLOUDDNS_RANGE_NAME;
    size_t end = one_name || count < first + page_size ? count : first + page_size;
    for (size_t i = first; i < end; i++) {
        const clouddns_record *set = clouddns_records_item(records, i);
        if (!one_name || !strcmp(clouddns_record_name(set), clouddns_page_name(page)))
            CDNS_TRY(clouddns_records_add_copy(clouddns_page_records(page), set, err));
    }
    clouddns_records_free(records);
    if (end == count)
        return CLOUDDNS_OK;
    char next[24];
    snprintf(next, sizeof next, "%zu", end);
    return clouddns_page_set_next(page, next, err);
}

clouddns_status write_batch(void *self, clouddns_context *context, clouddns_batch *batch,
                            clouddns_error **err)
{
    (void)context;
    return clouddns_provider_write_unguarded(self, NULL, clouddns_zones_item(zones, 0),
                                             clouddns_batch_deletes(batch),
                                             clouddns_batch_creates(batch), err);
}

void restart_on_plain_provider(batch_writer *write, const char *const *capabilities,
                               const char *const *settings)
{
    const clouddns_dns_ops dns = {sizeof dns, list_zones, read_page, write};
    const clouddns_provider_ops ops = {sizeof ops, &dns};
    clouddns_provider *plain;
    page_size = UINT32_MAX;
    ASSERT_OK(cdns_settings_uint(capabilities, "page_size", UINT32_MAX, &page_size, &error));
    clouddns_sync_free(syncer);
    ASSERT_OK(clouddns_provider_new("plain", &ops, provider, capabilities, &plain, &error));
    ASSERT_OK(clouddns_sync_new(plain, "me", settings, &syncer, &error));
    clouddns_provider_free(plain);
}

void open_all(void)
{
    ASSERT_OK(clouddns_provider_open("memory:zone=example.com", STRINGS("routing=weighted"),
                                     &provider, &error));
    ASSERT_OK(clouddns_provider_list_zones(provider, NULL, &zones, &error));
    ASSERT_OK(clouddns_endpoints_new(&wanted, &error));
    restart(NULL);
}

void close_all(void)
{
    clouddns_endpoints_free(wanted);
    clouddns_sync_free(syncer);
    syncer = NULL;
    clouddns_zones_free(zones);
    clouddns_provider_free(provider);
    cdns_buf_free(&told);
}

static const char *full(const char *label)
{
    static char name[64];
    snprintf(name, sizeof name, "%s.example.com", label);
    return name;
}

void want_with(const char *label, const char *target, const char *const *settings)
{
    ASSERT_OK(clouddns_endpoints_add(wanted, full(label), STRINGS(target), settings, &error));
}

void want(const char *label, const char *target, const char *setting)
{
    want_with(label, target, STRINGS(setting));
}

const char *tell(clouddns_plan *plan)
{
    cdns_buf_truncate(&told, 0);
    for (size_t i = 0; i < clouddns_plan_change_count(plan); i++) {
        const clouddns_change *change = clouddns_plan_change(plan, i);
        const char *name = clouddns_change_name(change);
        cdns_buf_printf(&told, "%c%.*s %s;", "+~-<>"[clouddns_change_action(change)],
                        (int)strcspn(name, "."), name, clouddns_change_type(change));
    }
    for (size_t i = 0; i < clouddns_plan_problem_count(plan); i++)
        cdns_buf_printf(&told, "%s;", clouddns_problem_code(clouddns_plan_problem(plan, i)));
    clouddns_plan_free(plan);
    clouddns_endpoints_free(wanted);
    ASSERT_OK(clouddns_endpoints_new(&wanted, &error));
    return cdns_buf_text(&told);
}

const char *apply(const char *source)
{
    clouddns_plan *plan;
    ASSERT_OK(source ? clouddns_sync_apply_source(syncer, NULL, source, wanted, &plan, &error)
                     : clouddns_sync_apply(syncer, NULL, wanted, &plan, &error));
    return tell(plan);
}

const char *apply_by_saved_plan(const char *source)
{
    clouddns_plan *plan;
    char *text;
    ASSERT_OK(source ? clouddns_sync_plan_source(syncer, NULL, source, wanted, &plan, &error)
                     : clouddns_sync_plan(syncer, NULL, wanted, &plan, &error));
    ASSERT_OK(clouddns_plan_save(plan, &text, &error));
    clouddns_plan_free(plan);
    ASSERT_OK(clouddns_plan_load(text, &plan, &error));
    clouddns_string_free(text);
    clouddns_plan *report;
    ASSERT_OK(clouddns_sync_apply_plan(syncer, NULL, plan, &report, &error));
    clouddns_plan_free(plan);
    return tell(report);
}

static void write_set(bool deletes, const char *label, const char *type, const char *const *values)
{
    clouddns_records *records;
    ASSERT_OK(clouddns_records_new(&records, &error));
    ASSERT_OK(clouddns_records_add(records, full(label), type, 300, values, NULL, &error));
    ASSERT_OK(clouddns_provider_write_unguarded(provider, NULL, clouddns_zones_item(zones, 0),
                                                deletes ? records : NULL, deletes ? NULL : records,
                                                &error));
    clouddns_records_free(records);
}

void by_hand(bool deletes, const char *label, const char *type, const char *value)
{
    write_set(deletes, label, type, STRINGS(value));
}

void add_by_hand(const char *label, const char *type, const char *const *values)
{
    write_set(false, label, type, values);
}

void delete_markers_by_hand(void)
{
    const clouddns_zone *zone = clouddns_zones_item(zones, 0);
    clouddns_records *all;
    clouddns_records *markers;
    ASSERT_OK(clouddns_provider_read_zone(provider, NULL, zone, &all, &error));
    ASSERT_OK(clouddns_records_new(&markers, &error));
    const clouddns_record *set;
    for (size_t i = 0; (set = clouddns_records_item(all, i)); i++)
        if (strstr(clouddns_record_name(set), "._clouddns."))
            ASSERT_OK(clouddns_records_add_copy(markers, set, &error));
    ASSERT_OK(clouddns_provider_write_unguarded(provider, NULL, zone, markers, NULL, &error));
    clouddns_records_free(markers);
    clouddns_records_free(all);
}

static void add_values(const char *name, cdns_buf *out)
{
    clouddns_records *records;
    ASSERT_OK(clouddns_provider_read_zone(provider, NULL, clouddns_zones_item(zones, 0), &records,
                                          &error));
    const clouddns_record *set;
    for (size_t i = 0; (set = clouddns_records_item(records, i)); i++)
        for (size_t at = 0; strstr(clouddns_record_name(set), name) == clouddns_record_name(set) &&
                            at < clouddns_record_target_count(set);
             at++)
            cdns_buf_printf(out, "%s;", clouddns_record_target(set, at));
    clouddns_records_free(records);
}

const char *live(const char *prefix)
{
    cdns_buf_truncate(&told, 0);
    add_values(prefix, &told);
    return cdns_buf_text(&told);
}

void want_many(const char *prefix, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        char label[32];
        snprintf(label, sizeof label, "%s%u", prefix, i);
        want(label, "192.0.2.1", NULL);
    }
}

size_t count_of(const char *text, char c)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == c;
    return count;
}
