"""Prints a source file with one safeguard taken out: mutate.py SAFEGUARD FILE."""

import re
import sys
from pathlib import Path

# Deletes whatever is in the batch's way now, in place of the sets that the planner saw.
OVERWRITE = r"""
    clouddns_records *live;
    CDNS_TRY(clouddns_provider_read_zone(provider, NULL, batch->zone, &live, err));
    cdns_list planned = batch->deletes.list;
    batch->deletes.list = (cdns_list){0};
    CDNS_EACH (const clouddns_record, created, &batch->creates.list)
        cdns_list_push(&planned, created);
    CDNS_EACH (const clouddns_record, set, &live->list)
        CDNS_EACH (const clouddns_record, other, &planned)
            if (!strcmp(set->name, other->name) && cdns_record_same_key(set, other) &&
                !cdns_list_has(&batch->deletes.list, set))
                cdns_list_push(&batch->deletes.list, set);
    \g<0>"""
FORGET_REMOVALS = r"""
    CDNS_EACH (cdns_zone_cache, zone, &cycle->sync->zones)
        if (!cycle->request.writing)
            cdns_window_forget_removals(&zone->window);
    \g<0>"""

# For each safeguard, a pattern and what takes its place.
MUTATIONS = {
    "next-sum": (r"return parsed\.next;", "return NULL;"),
    "marker-first": (r"round == CDNS_ROUND_MARK \|\| round", "round"),
    "removed-values": (r"else if \(has_old\)", "else if (false && has_old)"),
    "marker-rollback": (r"if \(!marked \|\|", "if (true || !marked ||"),
    "compare-and-swap": (r"if \(batch->deletes.list.failed", OVERWRITE),
    "ownership": (r"return claimed &&", "return (claimed || true) &&"),
    "failed-source": (r"(check->)?scope->endpoints->incomplete", "false"),
    "invalid-endpoint": (r"= check->unusable;", "= check ? NULL : check->unusable;"),
    "merged-values": (r"if \(scope->saved", r"\g<0> || !cdns_equal(tag, rrset->owner.source)"),
    "stored-hold": (r"if \(cdns_hold_parse\([^()]*(\([^()]*\)[^()]*)*\)", r"\g<0> && false"),
    "all-zones": (r"return is_too_much\(work, &work->all\) \|\|", "return"),
    "short-lived-names": (r"young = window_ms &&", "young = false &&"),
    "other-cluster": (r"return cluster && ", "return false && cluster && "),
    "delegation": (r"cdns_check_delegation\(check, proposal->desired\)", "CDNS_ALLOWED"),
    "held-warning": (r"cdns_report_refusal\(check, proposal\);", "(void)0;"),
    "shared-values": (r"\(contributors->ours \|\|", "(true ||"),
    "read-only-plan": (r"CDNS_TRY\(cdns_cycle_plan_zones\(", FORGET_REMOVALS),
}

pattern, replacement = MUTATIONS[sys.argv[1]]
mutated, count = re.subn(pattern, replacement, Path(sys.argv[2]).read_text())
if count == 0:
    sys.exit(f"{sys.argv[2]} no longer holds {pattern}; update {__file__}")
print(mutated, end="")
