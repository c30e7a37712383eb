#include "provider/memory/faults.h"

#include "base/context.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/name.h"

typedef struct {
    clouddns_operation operation;
    clouddns_status status;
    uint64_t times_left;
    uint64_t delay_ms;
    const char *zone;
    const char *name;
    const char *message;
} fault;

static clouddns_status keep_name(cdns_arena *arena, const char *text, const char **out,
                                 clouddns_error **err)
{
    char name[CDNS_NAME_SIZE];
    const char *why = text ? cdns_name_from_user(text, name) : NULL;
    if (why == cdns_out_of_memory)
        return cdns_no_memory(err);
    if (why)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "fault: \"%s\": %s", text, why);
    *out = cdns_arena_strdup(arena, text ? name : NULL);
    return CLOUDDNS_OK;
}

static clouddns_status add(cdns_faults *faults, fault added, const char *const *settings,
                           clouddns_error **err)
{
    static const char *const keys[] = {"times", "zone", "name", "message", "delay", NULL};
    cdns_arena *arena = &faults->arena;
    const char *name = cdns_settings_get(settings, "name");
    const char *zone = cdns_settings_get(settings, "zone");
    const char *message = cdns_settings_get(settings, "message");
    bool is_lookup = added.operation == CLOUDDNS_OPERATION_LOOKUP;
    CDNS_TRY(cdns_settings_check(settings, keys, "fault", err));
    CDNS_TRY(cdns_settings_uint(settings, "times", UINT32_MAX, &added.times_left, err));
    CDNS_TRY(cdns_settings_duration(settings, "delay", &added.delay_ms, err));
    if (!added.times_left)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "fault: `times` is 0; leave it out for every time");
    if (!added.status && !added.delay_ms)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "fault: it needs a failure or a `delay`");
    if (name && !is_lookup && added.operation != CLOUDDNS_OPERATION_WRITE)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "fault: only a write or a lookup has a `name`");
    if (zone && (is_lookup || added.operation == CLOUDDNS_OPERATION_LIST_ZONES))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "fault: this operation has no `zone`");
    CDNS_TRY(keep_name(arena, zone, &added.zone, err));
    if (is_lookup)
        added.name = cdns_arena_strdup(arena, name);
    else
        CDNS_TRY(keep_name(arena, name, &added.name, err));
    added.message = cdns_arena_strdup(arena, message ? message : "an injected fault");
    return cdns_list_add(&faults->list,
                         arena->failed ? NULL : cdns_arena_copy(arena, &added, sizeof added), err);
}

clouddns_status cdns_faults_add(cdns_faults *faults, clouddns_operation operation,
                                clouddns_status status, const char *const *settings,
                                clouddns_error **err)
{
    if ((unsigned)operation > CLOUDDNS_OPERATION_LOOKUP || (unsigned)status > CLOUDDNS_ERR_CALLBACK)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "fault: the operation or the status is unknown");
    pthread_mutex_lock(&faults->mutex);
    clouddns_status added = add(faults, (fault){operation, status, UINT64_MAX}, settings, err);
    pthread_mutex_unlock(&faults->mutex);
    return added;
}

void cdns_faults_clear(cdns_faults *faults)
{
    pthread_mutex_lock(&faults->mutex);
    cdns_list_truncate(&faults->list, 0);
    pthread_mutex_unlock(&faults->mutex);
}

void cdns_faults_free(cdns_faults *faults)
{
    cdns_list_free(&faults->list);
    cdns_arena_free(&faults->arena);
    pthread_mutex_destroy(&faults->mutex);
}

static bool has_name(const clouddns_records *records, const char *name)
{
    const clouddns_record *record;
    for (size_t i = 0; (record = clouddns_records_item(records, i)); i++)
        if (cdns_equal(clouddns_record_name(record), name))
            return true;
    return false;
}

static bool hits(const fault *each, cdns_fault_target target)
{
    if (!each->times_left || each->operation != target.operation ||
        (each->zone && !cdns_equal(each->zone, target.zone)))
        return false;
    return !each->name || cdns_equal(each->name, target.reference) ||
           has_name(clouddns_batch_deletes(target.batch), each->name) ||
           has_name(clouddns_batch_creates(target.batch), each->name);
}

clouddns_status cdns_faults_check(cdns_faults *faults, const clouddns_context *context,
                                  cdns_fault_target target, clouddns_error **err)
{
    fault *hit = NULL;
    pthread_mutex_lock(&faults->mutex);
    CDNS_EACH (fault, each, &faults->list)
        hit = !hit && hits(each, target) ? each : hit;
    if (hit)
        hit->times_left--;
    pthread_mutex_unlock(&faults->mutex);
    if (!hit)
        return CLOUDDNS_OK;
    CDNS_TRY(cdns_sleep(context, hit->delay_ms, err));
    return hit->status ? cdns_fail(err, hit->status, "%s", hit->message) : CLOUDDNS_OK;
}
