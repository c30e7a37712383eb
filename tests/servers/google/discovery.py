"""Routes, checks and trims messages by the discovery documents of Google's Python client."""

import functools
import json
import re
from urllib.parse import unquote

from googleapiclient.discovery_cache import get_static_doc

JSON_TYPES = {
    "string": str,
    "boolean": bool,
    "integer": int,
    "number": (int, float),
    "array": list,
    "object": dict,
    "any": object,
}


class Violation(Exception):
    """A message that the discovery document does not allow."""


class ApiError(Exception):
    """An error answer, with one message for each entry at fault."""

    def __init__(self, status, reason, *messages):
        super().__init__(*messages)
        self.status, self.reason, self.messages = status, reason, messages

    @property
    def body(self):
        errors = [{"message": m, "domain": "global", "reason": self.reason} for m in self.messages]
        return {"error": {"code": self.status, "message": self.messages[0], "errors": errors}}


def _methods(resource):
    yield from resource.get("methods", {}).values()
    for child in resource.get("resources", {}).values():
        yield from _methods(child)


class Api:
    def __init__(self, name):
        self.document = json.loads(get_static_doc(name, "v1"))
        self.methods = {method["id"]: method for method in _methods(self.document)}

    def route(self, served, verb, path):
        """The method among the ids in `served` that takes this request, and its path parameters."""
        for method in map(self.methods.__getitem__, served):
            template = "/" + self.document["servicePath"] + method["path"]
            found = re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", template), path)
            if found and method["httpMethod"] == verb:
                return method, {key: unquote(value) for key, value in found.groupdict().items()}
        raise Violation(f"no such method: {verb} {path}")

    def check_request(self, method, parameters, body):
        known = self.document["parameters"] | method["parameters"]
        # Newer documents recommend this one in a method's description, yet no longer list it.
        if "`returnPartialSuccess`" in method["description"]:
            known["returnPartialSuccess"] = {"type": "boolean"}
        for key, value in parameters.items():
            if key not in known:
                raise Violation(f"{method['id']} has no parameter {key}")
            shapes = {"integer": r"\d+", "boolean": "true|false"}
            pattern = known[key].get("pattern") or shapes.get(known[key]["type"], ".*")
            if not re.fullmatch(pattern, value) or value not in known[key].get("enum", [value]):
                raise Violation(f"{method['id']}: bad {key}: {value}")
        if body is not None:
            if "request" not in method:
                raise Violation(f"{method['id']} takes no body")
            self.check(method["request"], body, "request")

    def resolve(self, schema):
        return self.document["schemas"][schema["$ref"]] if "$ref" in schema else schema

    def member(self, schema, key, where):
        found = schema.get("properties", {}).get(key) or schema.get("additionalProperties")
        if not found:
            raise Violation(f"{where} has no field {key}")
        return found

    def check(self, schema, value, where):
        schema = self.resolve(schema)
        kind = schema["type"]
        if not isinstance(value, JSON_TYPES[kind]) or (value is True and kind == "integer"):
            raise Violation(f"{where} is not of type {kind}: {value!r}")
        if "enum" in schema and value not in schema["enum"]:
            raise Violation(f"{where} cannot be {value!r}")
        if kind == "array":
            for index, item in enumerate(value):
                self.check(schema["items"], item, f"{where}[{index}]")
        elif kind == "object":
            for key, item in value.items():
                self.check(self.member(schema, key, where), item, f"{where}.{key}")

    def check_fields(self, schema, selection):
        schema = self.resolve(schema)
        if schema["type"] == "array":
            self.check_fields(schema["items"], selection)
            return
        for key, below in selection.items():
            self.check_fields(self.member(schema, key, "the field selection"), below)


@functools.cache
def api(name):
    return Api(name)


def parse_fields(text):
    """`a,b(c,d/e)` as nested dicts."""
    root = {}
    open_lists = [root]
    last = root
    for token in re.findall(r"[()]|[^(),]+", text):
        if token == "(":
            open_lists.append(last)
        elif token == ")":
            open_lists.pop()
        else:
            last = open_lists[-1]
            for key in token.split("/"):
                last = last.setdefault(key, {})
    if len(open_lists) != 1:
        raise Violation(f"unbalanced field selection: {text}")
    return root


def trim(value, selection):
    if not selection:
        return value
    if isinstance(value, list):
        return [trim(item, selection) for item in value]
    return {
        key: trim(item, selection.get(key, selection.get("*")))
        for key, item in value.items()
        if key in selection or "*" in selection
    }


def paged(items, parameters, page_size):
    """One page of `items`, and the fields that lead to the next."""
    token = parameters.get("pageToken", "at+0=")
    if not re.fullmatch(r"at\+\d+=", token):
        raise ApiError(400, "invalid", f"Invalid value for 'parameters.pageToken': '{token}'")
    start = int(token[3:-1])
    end = start + min(int(parameters.get("maxResults", page_size)), page_size)
    return items[start:end], {"nextPageToken": f"at+{end}="} if end < len(items) else {}
