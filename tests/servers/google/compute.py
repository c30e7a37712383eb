"""Compute Engine: instances, groups, backend services, forwarding rules and operations."""

import base64
import hashlib
import json
import re

from .discovery import ApiError, paged

LINKS = "https://www.googleapis.com/compute/v1/"


def _fingerprint(value):
    return base64.b64encode(hashlib.sha256(json.dumps(value).encode()).digest()[:8]).decode()


def _scope(location):
    if location == "global":
        return location
    return f"{'zones' if re.search('-[a-z]$', location) else 'regions'}/{location}"


def _location(parameters):
    return parameters.get("zone") or parameters.get("region") or "global"


class Compute:
    def __init__(self, project):
        self.project = project
        self.resources = {}  # by path, from "projects/" on
        self.members = {}  # a group's path -> its instances' paths
        self.managed = set()
        self.operations = {}
        self.requests = {}  # requestId -> operation
        self.unreachable = set()  # zones
        self.page_size = 500
        self.pending_polls = 0  # how often each operation is seen as running
        self.errors_in_operations = False  # else a write's error is its own answer
        self.handlers = {
            "compute.instances.aggregatedList": lambda p, _: self.aggregate(p, "instances"),
            "compute.instanceGroups.aggregatedList": lambda p, _: self.aggregate(
                p, "instanceGroups"
            ),
            "compute.instanceGroups.get": lambda p, _: self.find(p, "instanceGroup"),
            "compute.instanceGroups.insert": self.write(self.insert_group),
            "compute.instanceGroups.addInstances": self.write(self.add_instances),
            "compute.instanceGroups.removeInstances": self.write(self.remove_instances),
            "compute.instanceGroups.setNamedPorts": self.write(self.set_named_ports),
            "compute.instanceGroups.listInstances": self.list_instances,
            "compute.regionInstanceGroups.listInstances": self.list_instances,
            "compute.backendServices.get": lambda p, _: self.find(p, "backendService"),
            "compute.regionBackendServices.get": lambda p, _: self.find(p, "backendService"),
            "compute.backendServices.patch": self.write(self.patch_service),
            "compute.regionBackendServices.patch": self.write(self.patch_service),
            "compute.forwardingRules.get": lambda p, _: self.find(p, "forwardingRule"),
            "compute.globalForwardingRules.get": lambda p, _: self.find(p, "forwardingRule"),
            "compute.zoneOperations.get": self.get_operation,
            "compute.regionOperations.get": self.get_operation,
            "compute.globalOperations.get": self.get_operation,
        }

    def path(self, location, collection, name):
        return f"projects/{self.project}/{_scope(location)}/{collection}/{name}"

    def add(self, location, kind, name, **fields):
        path = self.path(location, kind + "s", name)
        common = {"kind": f"compute#{kind}", "id": str(len(self.resources) + 1), "name": name}
        self.resources[path] = common | {"selfLink": LINKS + path} | fields
        return self.resources[path]

    def add_instance(self, zone, name, inner="10.0.0.1", outer=None, subnet="default", **fields):
        interface = {"networkIP": inner, "subnetwork": subnet} | fields.pop("interface", {})
        interface["accessConfigs"] = [{"name": "nat"} | ({"natIP": outer} if outer else {})]
        fields = {"status": "RUNNING", "networkInterfaces": [interface]} | fields
        return self.add(zone, "instance", name, **fields)

    def delete_instance(self, zone, name):
        path = self.path(zone, "instances", name)
        del self.resources[path]
        for group, members in self.members.items():
            self.set_members(group, members - {path})

    def add_group(self, location, name, members=(), ports=(), managed=False):
        """`members` are names, or ZONE/NAME for a regional group."""
        group = self.add(location, "instanceGroup", name)
        self.set_ports(group, [{"name": key, "port": port} for key, port in ports])
        path = self.path(location, "instanceGroups", name)
        places = [member.rpartition("/") for member in members]
        self.set_members(path, {self.path(z or location, "instances", n) for z, _, n in places})
        if managed:
            self.managed.add(path)
            group["description"] = (
                f"This instance group is controlled by Instance Group Manager '{name}'. To modify "
                "instances in this group, use the Instance Group Manager API."
            )
        return group

    def add_service(self, name, region="global", **fields):
        fields = {"loadBalancingScheme": "EXTERNAL", "protocol": "HTTP"} | fields
        if region != "global":
            fields["region"] = f"{LINKS}projects/{self.project}/regions/{region}"
        return self.add(region, "backendService", name, fingerprint=_fingerprint(fields), **fields)

    def groups(self, name):
        """{zone: sorted member names} of the groups of one name."""
        return {
            path.split("/")[3]: sorted(member.split("/")[-1] for member in members)
            for path, members in self.members.items()
            if path.endswith("/" + name)
        }

    def set_members(self, path, members):
        self.members[path] = members
        self.resources[path]["size"] = len(members)

    def set_ports(self, group, ports):
        group.pop("namedPorts", None)
        group |= {"fingerprint": _fingerprint(ports)} | ({"namedPorts": ports} if ports else {})

    def get(self, path):
        if path.split("/")[3] in self.unreachable:
            raise ApiError(503, "backendError", "The zone cannot be reached.")
        if path not in self.resources:
            raise ApiError(404, "notFound", f"The resource '{path}' was not found")
        return self.resources[path]

    def find(self, parameters, kind):
        return self.get(self.path(_location(parameters), kind + "s", parameters[kind]))

    def aggregate(self, parameters, collection):
        wanted = re.fullmatch(r"name eq '(.*)'", parameters.get("filter", "name eq '.*'"))
        if not wanted:
            raise ApiError(400, "invalid", "Invalid list filter expression.")
        if self.unreachable and parameters.get("returnPartialSuccess") != "true":
            raise ApiError(503, "backendError", "A zone cannot be reached.")
        paths = [
            path
            for path, resource in sorted(self.resources.items())
            if path.split("/")[-2] == collection
            and path.split("/")[3] not in self.unreachable
            and re.fullmatch(wanted[1], resource["name"])
        ]
        page, more = paged(paths, parameters, self.page_size)
        items = {"zones/asia-east1-a": {"warning": {"code": "NO_RESULTS_ON_PAGE"}}}
        for path in page:
            scope = items.setdefault("/".join(path.split("/")[2:4]), {collection: []})
            scope[collection].append(self.resources[path])
        for zone in self.unreachable:
            items[_scope(zone)] = {"warning": {"code": "UNREACHABLE"}}
            more.setdefault("unreachables", []).append(_scope(zone))
        return {"kind": f"compute#{collection[:-1]}AggregatedList", "items": items} | more

    def list_instances(self, parameters, body):
        group = self.find(parameters, "instanceGroup")
        members = sorted(self.members[group["selfLink"].removeprefix(LINKS)])
        items = [{"instance": LINKS + m, "status": self.resources[m]["status"]} for m in members]
        if (body or {}).get("instanceState") == "RUNNING":
            items = [item for item in items if item["status"] == "RUNNING"]
        page, more = paged(items, parameters, self.page_size)
        owner = "regionInstanceGroups" if "region" in parameters else "instanceGroups"
        kind = {"kind": f"compute#{owner}ListInstances"}
        return kind | more | ({"items": page} if page else {})

    def write(self, action):
        def handler(parameters, body):
            if parameters.get("requestId") in self.requests:
                return self.requests[parameters["requestId"]]
            name = f"operation-{len(self.operations) + 1}"
            link = LINKS + self.path(_location(parameters), "operations", name)
            started = {"kind": "compute#operation", "name": name, "selfLink": link}
            finished = started | {"status": "DONE"}
            try:
                action(parameters, body)
            except ApiError as error:
                if not self.errors_in_operations:
                    raise
                code = re.sub("([A-Z])", r"_\1", error.reason).upper()
                code = {404: "RESOURCE_NOT_FOUND", 409: "RESOURCE_ALREADY_EXISTS"}.get(
                    error.status, code
                )
                finished["error"] = {"errors": [{"code": code, "message": error.messages[0]}]}
                finished["httpErrorStatusCode"] = error.status
            started["status"] = "RUNNING"
            self.operations[link] = [started] * self.pending_polls + [finished]
            if "requestId" in parameters:
                self.requests[parameters["requestId"]] = started
            return started

        return handler

    def get_operation(self, parameters, _):
        path = self.path(_location(parameters), "operations", parameters["operation"])
        states = self.operations.get(LINKS + path) or [self.get(path)]
        return states.pop(0) if len(states) > 1 else states[0]

    def insert_group(self, parameters, body):
        path = self.path(parameters["zone"], "instanceGroups", body["name"])
        if path in self.resources:
            raise ApiError(409, "alreadyExists", f"The resource '{path}' already exists")
        self.set_ports(self.add_group(parameters["zone"], body["name"]), body.get("namedPorts", []))

    def membership(self, parameters, body):
        group = self.find(parameters, "instanceGroup")["selfLink"].removeprefix(LINKS)
        paths = [entry["instance"].removeprefix(LINKS) for entry in body["instances"]]
        if group in self.managed or not 1 <= len(paths) <= 1000:
            raise ApiError(400, "invalid", f"The members of '{group}' cannot be changed like this.")
        for path in paths:
            self.get(path)
            if path.split("/")[3] != parameters["zone"]:
                raise ApiError(400, "invalid", f"Resource '{path}' is in another zone.")
        return group, paths

    def balanced_groups(self):
        backends = [b for resource in self.resources.values() for b in resource.get("backends", [])]
        return {backend["group"].removeprefix(LINKS) for backend in backends}

    def check_balanced_once(self, group, instances):
        for other in self.balanced_groups() - {group}:
            for path in self.members.get(other, set()) & set(instances):
                message = (
                    f"Validation failed for instance '{path}': instance may belong to at most one "
                    "load-balanced instance group."
                )
                raise ApiError(400, "instanceInMultipleLoadBalancedIgs", message)

    def add_instances(self, parameters, body):
        group, paths = self.membership(parameters, body)
        subnets = {
            path: self.resources[path]["networkInterfaces"][0]["subnetwork"]
            for path in [*self.members[group], *paths]
        }
        subnet = self.resources[group].get("subnetwork", next(iter(subnets.values())))
        for path in paths:
            if path in self.members[group]:
                message = f"Resource '{path}' is already a member of '{group}'."
                raise ApiError(400, "memberAlreadyExists", message)
            if subnets[path] != subnet:
                message = (
                    f"Resource '{path}' is expected to be in the subnetwork '{subnet}' but is in "
                    f"the subnetwork '{subnets[path]}'."
                )
                raise ApiError(400, "wrongSubnetwork", message)
        if group in self.balanced_groups():
            self.check_balanced_once(group, paths)
        self.resources[group]["subnetwork"] = subnet
        self.set_members(group, self.members[group] | set(paths))

    def remove_instances(self, parameters, body):
        group, paths = self.membership(parameters, body)
        for path in set(paths) - self.members[group]:
            message = f"Resource '{path}' is not a member of '{group}'."
            raise ApiError(400, "memberNotFound", message)
        self.set_members(group, self.members[group] - set(paths))

    def check_fingerprint(self, resource, body):
        if body.get("fingerprint") != resource["fingerprint"]:
            raise ApiError(412, "conditionNotMet", "Invalid fingerprint.")

    def set_named_ports(self, parameters, body):
        group = self.find(parameters, "instanceGroup")
        self.check_fingerprint(group, {"fingerprint": group["fingerprint"]} | body)  # optional here
        self.set_ports(group, body.get("namedPorts", []))

    def check_backend(self, service, backend, region):
        path = backend["group"].removeprefix(LINKS)
        passthrough = service["protocol"] in ("TCP", "UDP", "UNSPECIFIED")
        passthrough &= region != "global" and "MANAGED" not in service["loadBalancingScheme"]
        mode = backend.get("balancingMode", "UTILIZATION")
        if passthrough:
            allowed = ["CONNECTION"]
        else:
            allowed = ["UTILIZATION", "RATE" if "HTTP" in service["protocol"] else "CONNECTION"]
        has_limit = any(key.startswith(("maxRate", "maxConnections")) for key in backend)
        modes = {
            other.get("balancingMode", "UTILIZATION") == "UTILIZATION"
            for resource in self.resources.values()
            for other in resource.get("backends", [])
            if other["group"] == backend["group"] and resource is not service
        }
        faults = {
            "a link must be whole": path == backend["group"],
            f"the mode must be one of {allowed}": mode not in allowed,
            "a limit is missing": mode != "UTILIZATION" and not passthrough and not has_limit,
            "a passthrough balancer takes no limit": passthrough and has_limit,
            "UTILIZATION mixes with no other mode": modes - {mode == "UTILIZATION"},
            "orchestrationInfo is output only": "orchestrationInfo" in backend,
            "only a passthrough balancer fails over": backend.get("failover") and not passthrough,
            "maxRate needs RATE": mode == "CONNECTION" and "maxRatePerInstance" in backend,
            "it has no network": not self.get(path).get("subnetwork") and not self.members[path],
            "it is in another region": region != "global" and f"/{region}-" not in path,
        }
        for fault in filter(faults.get, faults):
            raise ApiError(400, "invalid", f"Invalid value for field 'resource.backends': {fault}.")
        self.check_balanced_once(path, self.members[path])

    def patch_service(self, parameters, body):
        service = self.find(parameters, "backendService")
        self.check_fingerprint(service, body)
        groups = [backend["group"] for backend in body.get("backends", [])]
        if len(set(groups)) != len(groups):
            raise ApiError(400, "invalid", "Duplicate instance groups in backends.")
        for backend in body.get("backends", []):
            if backend not in service.get("backends", []):
                self.check_backend(service, backend, _location(parameters))
        service |= body | {"fingerprint": _fingerprint(body)}
