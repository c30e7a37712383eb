#include "zone_fixture.h"

#include "provider/capabilities.h"

zone_fixture fixture;

void configure(const char *const *settings)
{
    cdns_config_clear(&fixture.config);
    ASSERT_OK(cdns_config_parse(&fixture.config, "me", settings, &error));
    ck_assert(cdns_zone_index_build(&fixture.zones, &fixture.config));
}

void open_zone(void)
{
    static const clouddns_zone zone = {"Z", "example.com"};
    fixture = (zone_fixture){.provider = {"test", &fixture.capabilities},
                             .snapshot = {zone.name, "me", .markers_read = true, .complete = true}};
    ASSERT_OK(cdns_capabilities_parse(NULL, &fixture.capabilities, &error));
    ASSERT_OK(clouddns_endpoints_new(&fixture.endpoints, &error));
    fixture.zone = cdns_zone_index_add(&fixture.zones, &zone, &fixture.provider, &fixture.snapshot);
    configure(NULL);
}

void close_zone(void)
{
    clouddns_endpoints_free(fixture.endpoints);
    cdns_missing_free(&fixture.missing);
    cdns_zone_index_free(&fixture.zones);
    cdns_snapshot_clear(&fixture.snapshot);
    cdns_config_clear(&fixture.config);
    cdns_arena_free(&fixture.arena);
}

clouddns_record *make_set(const char *name, cdns_type type, const char *target)
{
    return cdns_record_make(&fixture.arena,
                            &(cdns_record_parts){name, type, 300, {target, strlen(target) + 1, 1}});
}

void store(const char *name, cdns_type type, const char *target, const char *owner,
           const char *more)
{
    const clouddns_record *set = make_set(name, type, target);
    ck_assert(cdns_snapshot_put(&fixture.snapshot, set));
    if (!owner)
        return;
    char sum[CDNS_SUM_LENGTH + 1];
    char marker[CDNS_NAME_SIZE];
    cdns_marker_sum(set, sum);
    cdns_marker_name(name, "example.com", marker);
    const char *text =
        cdns_arena_printf(&fixture.arena, "v=1 name=%s type=%s owner=%s rev=1 sum=%s source=file%s",
                          name, cdns_type_name(type), owner, sum, more);
    ck_assert(cdns_snapshot_put(&fixture.snapshot, make_set(marker, CDNS_TXT, text)));
}

cdns_name_state read_name(const char *name)
{
    return cdns_name_state_read(&fixture.config, fixture.zone, name, &fixture.arena,
                                &fixture.missing);
}
