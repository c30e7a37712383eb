/* Private to this folder. Logs a problem when it appears and when it clears, and not in between. */
#ifndef CDNS_CONTROLLER_PROBLEM_LOG_H
#define CDNS_CONTROLLER_PROBLEM_LOG_H

#include <clouddns/controller.h>

#include "base/list.h"
#include "base/table.h"

/* What has been logged already: problems, and in a dry run changes. A zeroed one is empty. */
typedef struct {
    cdns_arena arena;
    cdns_table table;
    cdns_list order;
} cdns_problem_log;

/* Logs how this cycle differs from the one before. `plan` may be NULL; `failure` is why the cycle
 * failed, or NULL. */
clouddns_status cdns_problem_log_update(clouddns_controller *controller,
                                        const clouddns_context *context, const clouddns_plan *plan,
                                        const clouddns_error *failure, clouddns_error **err);
void cdns_problem_log_free(cdns_problem_log *problem_log);

#endif
