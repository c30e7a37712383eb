/* An object is stored as a sequence of strings, each with a tag as its first character. Arguments
 * come before the call that takes them. That is one allocation, and is compared with memcmp(). */
#include "controller/host_object.h"

#include <stdlib.h>
#include <string.h>

#include "base/settings.h"

enum {
    TAG_ARGUMENT = 'A', /* a target, or a warning's message */
    TAG_SETTING = 'S',
    TAG_ADD_ENDPOINT = 'E',
    TAG_DECLARE_ZONE = 'Z',
    TAG_WARN = 'W',
};

static void put(cdns_buf *out, char tag, const char *prefix, const char *text)
{
    cdns_buf_add_char(out, tag);
    cdns_buf_add(out, prefix);
    cdns_buf_add_bytes(out, text, strlen(text) + 1);
}

static void put_endpoint(cdns_buf *out, const char *source, const clouddns_endpoint *endpoint)
{
    cdns_arena arena = {0};
    cdns_list settings = {0};
    cdns_endpoint_list_settings(endpoint, &arena, &settings);
    out->failed |= settings.failed;
    CDNS_EACH (const char, setting, &settings)
        if (!cdns_setting_value(setting, "source"))
            put(out, TAG_SETTING, "", setting);
    put(out, TAG_SETTING, "source=", source);
    CDNS_EACH_PACKED (target, cdns_endpoint_given_targets(endpoint))
        put(out, TAG_ARGUMENT, "", target);
    put(out, TAG_ADD_ENDPOINT, "", endpoint->name);
    cdns_list_free(&settings);
    cdns_arena_free(&arena);
}

/* A source that failed keeps the records of this object, and of no other. */
static void put_problem(cdns_buf *out, const char *source, const clouddns_problem *problem)
{
    if (problem->id == CDNS_CODE_SOURCE_FAILED) {
        put(out, TAG_SETTING, "pending=", problem->message);
        put(out, TAG_SETTING, "source=", source);
        put(out, TAG_ADD_ENDPOINT, "", "");
    } else {
        put(out, TAG_ARGUMENT, "", problem->message);
        put(out, TAG_WARN, "", problem->code);
    }
}

static void put_all(cdns_buf *out, const char *source, const clouddns_endpoints *endpoints)
{
    CDNS_EACH (const clouddns_endpoint, endpoint, &endpoints->all)
        put_endpoint(out, source, endpoint);
    CDNS_EACH (const cdns_declared_zone, declared, &endpoints->zones) {
        for (const char *const *setting = declared->zone.settings; *setting; setting++)
            put(out, TAG_SETTING, "", *setting);
        put(out, TAG_SETTING, "origin=", source);
        put(out, TAG_DECLARE_ZONE, "", declared->zone.name);
    }
    CDNS_EACH (const clouddns_problem, problem, &endpoints->problems.list)
        put_problem(out, source, problem);
}

clouddns_status cdns_host_object_new(const char *source, const clouddns_endpoints *endpoints,
                                     uint64_t generation, cdns_host_object **out,
                                     clouddns_error **err)
{
    cdns_buf calls = {0};
    if (endpoints)
        put_all(&calls, source, endpoints);
    size_t source_size = strlen(source) + 1;
    cdns_host_object *object =
        calls.failed ? NULL : malloc(sizeof *object + calls.length + source_size);
    if (object) {
        *object = (cdns_host_object){.generation = generation,
                                     .removed = !endpoints,
                                     .declares_zones = endpoints && endpoints->zones.count,
                                     .awaits_result = true,
                                     .size = calls.length};
        memcpy(object->calls, cdns_buf_text(&calls), calls.length);
        object->source = memcpy(object->calls + calls.length, source, source_size);
    }
    cdns_buf_free(&calls);
    *out = object;
    return object ? CLOUDDNS_OK : cdns_no_memory(err);
}

bool cdns_host_objects_equal(const cdns_host_object *a, const cdns_host_object *b)
{
    return a->generation == b->generation && a->removed == b->removed &&
           a->needs_fresh_read >= b->needs_fresh_read && a->size == b->size &&
           memcmp(a->calls, b->calls, a->size) == 0;
}

static clouddns_status make_call(const cdns_host_object *object, const char *call,
                                 const char *const *arguments, const char *const *settings,
                                 clouddns_endpoints *into, clouddns_error **err)
{
    switch (*call) {
    case TAG_ADD_ENDPOINT:
        return clouddns_endpoints_add(into, call + 1, arguments, settings, err);
    case TAG_DECLARE_ZONE:
        return clouddns_endpoints_declare_zone(into, call + 1, settings, err);
    default:
        return clouddns_endpoints_warn(into, call + 1, object->source, arguments[0], err);
    }
}

clouddns_status cdns_host_object_add_to(const cdns_host_object *object, clouddns_endpoints *into,
                                        clouddns_error **err)
{
    cdns_list arguments = {0};
    cdns_list settings = {0};
    clouddns_status status = CLOUDDNS_OK;
    for (const char *at = object->calls; !status && at < object->calls + object->size;
         at += strlen(at) + 1) {
        if (*at == TAG_ARGUMENT || *at == TAG_SETTING) {
            status = cdns_list_add(*at == TAG_SETTING ? &settings : &arguments, at + 1, err);
            continue;
        }
        status = make_call(object, at, cdns_list_strings(&arguments), cdns_list_strings(&settings),
                           into, err);
        cdns_list_truncate(&arguments, 0);
        cdns_list_truncate(&settings, 0);
    }
    cdns_list_free(&arguments);
    cdns_list_free(&settings);
    return status;
}
