/* The faults that a test has injected. Any thread may change them while the provider works. */
#ifndef CDNS_PROVIDER_MEMORY_FAULTS_H
#define CDNS_PROVIDER_MEMORY_FAULTS_H

#include <clouddns/testing.h>
#include <pthread.h>

#include "base/arena.h"
#include "base/list.h"

typedef struct {
    pthread_mutex_t mutex;
    cdns_arena
        arena; /* kept until the end, because a call may still use a fault that was cleared */
    cdns_list list;
} cdns_faults;

/* What is being done. Each pointer may be NULL. */
typedef struct {
    clouddns_operation operation;
    const char *zone;
    const char *reference;
    clouddns_batch *batch;
} cdns_fault_target;

#define CDNS_NO_FAULTS ((cdns_faults){.mutex = PTHREAD_MUTEX_INITIALIZER})

clouddns_status cdns_faults_add(cdns_faults *faults, clouddns_operation operation,
                                clouddns_status status, const char *const *settings,
                                clouddns_error **err);
void cdns_faults_clear(cdns_faults *faults);
void cdns_faults_free(cdns_faults *faults);

/* Returns the status of the first fault that hits the target, after its delay. */
clouddns_status cdns_faults_check(cdns_faults *faults, const clouddns_context *context,
                                  cdns_fault_target target, clouddns_error **err);

#endif
