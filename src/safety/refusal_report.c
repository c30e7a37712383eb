#include "safety/refusal_report.h"

static const char *reason_of(const cdns_name_check *check, cdns_refusal refusal)
{
    const cdns_scope *scope = check->scope;
    if (refusal == CDNS_REFUSED_MASS_DELETE)
        return "it would remove a record, and a mass delete is held";
    if (refusal == CDNS_REFUSED_POLICY)
        return scope->config->policy == CDNS_POLICY_CREATE_ONLY
                   ? "`policy=create-only` does not allow it"
                   : "`policy=upsert-only` does not allow it";
    if (refusal == CDNS_REFUSED_OTHER_CLUSTER)
        return "it would remove a record that another cluster wrote";

    if (refusal == CDNS_REFUSED_UNUSABLE)
        return "a pending or invalid endpoint stands for a record that it would remove";
    if (scope->zones_incomplete)
        return "a provider's zones are not known";
    if (scope->endpoints->incomplete)
        return "a source that cannot be read may want the record as it is";
    return "a source that is invalid, or that this sync does not cover, may want the record as it "
           "is";
}

/* Whether a removal is not known to be wanted, or an error tells of it already. */
static bool needs_no_report(const cdns_name_check *check, cdns_refusal refusal)
{
    return refusal == CDNS_REFUSED_UNUSABLE || refusal == CDNS_REFUSED_MASS_DELETE ||
           refusal == CDNS_REFUSED_OTHER_CLUSTER ||
           (refusal == CDNS_REFUSED_INCOMPLETE && check->scope->endpoints->incomplete);
}

void cdns_report_refusal(const cdns_name_check *check, const cdns_proposal *proposal)
{
    cdns_name_report *report = check->report;
    const cdns_desired *desired = proposal->desired;
    const cdns_rrset_state *current = proposal->changes->current;
    const char *type = cdns_type_name(current->type);
    const char *zone = check->state->zone->name;
    cdns_report_outcome(report, CLOUDDNS_OUTCOME_HELD);
    if (report->has_error || (!desired && needs_no_report(check, proposal->refusal)))
        return;
    /* A finalizer must not take this for success. */
    if (check->scope->source && (!desired || !desired->endpoint) &&
        proposal->refusal == CDNS_REFUSED_INCOMPLETE && current->owner.merged)
        cdns_report(
            report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_CONFLICT, NULL,
            "the %s record in %s stays, because other sources have added values to it, and "
            "this sync object does not know which; sync those sources first, or run a whole sync",
            type, zone);
    else
        cdns_report(report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_HELD,
                    desired ? desired->endpoint : NULL, "the %s record in %s is not %s, because %s",
                    type, zone, desired ? "written" : "removed",
                    reason_of(check, proposal->refusal));
}
