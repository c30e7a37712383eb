/* The calls that any thread of the host may make while the loop runs. None of them blocks. */
#include "controller/controller.h"

static clouddns_status put(clouddns_controller *controller, const char *source,
                           const clouddns_endpoints *endpoints, bool removed,
                           const char *const *settings, clouddns_error **err)
{
    if (controller->runs_source)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "this controller runs on a source, so it takes no objects from the host");
    return cdns_object_store_put(&controller->store, source, endpoints, removed, settings, err);
}

clouddns_status clouddns_controller_set_object(clouddns_controller *controller, const char *source,
                                               const clouddns_endpoints *endpoints,
                                               const char *const *settings, clouddns_error **err)
{
    CDNS_REQUIRE(controller, err);
    CDNS_REQUIRE(source, err);
    return put(controller, source, endpoints, false, settings, err);
}

clouddns_status clouddns_controller_remove_object(clouddns_controller *controller,
                                                  const char *source, const char *const *settings,
                                                  clouddns_error **err)
{
    CDNS_REQUIRE(controller, err);
    CDNS_REQUIRE(source, err);
    return put(controller, source, NULL, true, settings, err);
}

void clouddns_controller_finish_listing(clouddns_controller *controller)
{
    if (controller)
        cdns_object_store_finish_listing(&controller->store);
}

int32_t clouddns_controller_result_fd(const clouddns_controller *controller)
{
    return controller && controller->result_queue ? controller->result_queue->pipe[0] : -1;
}

clouddns_status clouddns_controller_take_results(clouddns_controller *controller,
                                                 clouddns_object_results **out,
                                                 clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(controller, err);
    if (!controller->result_queue)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "this controller keeps no results; create it with `queue_results`");
    return cdns_result_queue_take(controller->result_queue, out, err);
}
