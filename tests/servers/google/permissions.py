"""The IAM permissions that a call needs."""

import re

# Methods whose permission has another name.
RENAMED = {
    "aggregatedList": "list",
    "listInstances": "list",
    "insert": "create",
    "patch": "update",
    "addInstances": "update",
    "removeInstances": "update",
    "setNamedPorts": "update",
}


def _for_change(body):
    added, deleted = (
        {(rrset["name"], rrset["type"]) for rrset in body.get(side, [])}
        for side in ("additions", "deletions")
    )
    verbs = {"create": added - deleted, "update": added & deleted, "delete": deleted - added}
    return {f"dns.resourceRecordSets.{verb}" for verb, sets in verbs.items() if sets}


def _for_health_check(link):
    scope, collection = re.search(r"(global|regions/[^/]+)/(\w+)/[^/]+$", link).groups()
    return f"compute.{collection if scope == 'global' else 'regionHealthChecks'}.useReadOnly"


def needed(request, parameters, body, compute):
    api, collection, verb = request.action.split(".")
    collection = collection.replace("regionInstanceGroups", "instanceGroups")
    found = {f"{api}.{collection}.{RENAMED.get(verb, verb)}"}
    if "x-goog-user-project" in request.headers:
        found.add("serviceusage.services.use")
    if request.action == "dns.changes.create":
        found |= _for_change(body)
    if (body or {}).get("privateVisibilityConfig"):
        found.add("dns.networks.bindPrivateDNSZone")
    if verb in ("addInstances", "removeInstances"):
        found.add("compute.instances.use")
    if api == "compute" and verb == "patch":
        checks = compute.find(parameters, "backendService").get("healthChecks", [])
        found |= {"compute.instanceGroups.use", *map(_for_health_check, checks)}
    return found
