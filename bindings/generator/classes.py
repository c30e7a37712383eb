"""Sorts the functions into classes: constructors, properties, lists and methods."""

from .model import PREFIX, Api, Class, Function, Kind, Listing
from .notes import HeaderError

# Each runtime calls these itself, to carry errors, strings and one context for each call.
RUNTIME = (PREFIX + "error_", PREFIX + "string_free", PREFIX + "context_derive")
HELD = (Kind.OBJECT, Kind.VALUE)


def require(holds: object, function: Function, what: str) -> None:
    if not holds:
        raise HeaderError(f"{function.where}: {what}")


def check_shape(api: Api, function: Function) -> None:
    outs = [param for param in function.params if param.out]
    fails = function.returns.kind is Kind.STATUS
    require(len(outs) <= fails, function, "only a call that returns a status has an (out), and one")
    require(
        fails == any(param.kind is Kind.ERROR for param in function.params),
        function,
        "a status and an (error) go together",
    )
    for out in outs:
        free = f"{PREFIX}{'string' if out.kind is Kind.STRING else out.type}_free"
        owned = out.notes.get("owned") == free and free in api.all_functions
        require(owned and out.kind is not Kind.VALUE, function, f"(out) needs (owned {free})")
    if function.returns.kind is Kind.OBJECT:
        require(function.verb in property_names(api, function), function, "only a property lends")
    for param in function.inputs:
        require("consumed" not in param.notes, function, "only a _free consumes")
        require(param.kind is not Kind.ARRAY, function, "only a callback takes an array")
        if param.kind is Kind.VALUE:
            maker = api.classes[param.type].maker
            require(maker, function, f"{PREFIX}{param.type} needs (value MAKER) to be passed")


def property_names(api: Api, function: Function) -> list[str]:
    owner = api.classes[function.this.type] if function.this else None
    return [each.verb for each in owner.properties] if owner else []


def owner_of(api: Api, function: Function) -> Class | None:
    """The class of its first parameter, or else of its result, if it is named for that."""
    for param in [*function.params[:1], *(each for each in function.params if each.out)]:
        prefix = f"{PREFIX}{param.type}_"
        if param.kind in HELD and function.c_name.startswith(prefix):
            function.verb = function.c_name.removeprefix(prefix)
            function.this = None if param.out else param
            return api.classes[param.type]
    function.verb = function.c_name.removeprefix(PREFIX)
    return None


def is_item(api: Api, function: Function | None) -> bool:
    return (
        function is not None
        and function.c_name + "_count" in api.all_functions
        and [param.name for param in function.params[1:]] == ["index"]
    )


def add_member(api: Api, owner: Class, function: Function) -> None:
    gives = function.returns.kind not in (Kind.VOID, Kind.STATUS)
    counted = api.all_functions.get(function.c_name.removesuffix("_count"))
    if function.this is None:
        owner.constructors.append(function)
    elif is_item(api, function):
        owner.listings.append(Listing(api.all_functions[function.c_name + "_count"], function))
    elif is_item(api, counted):
        pass
    elif gives and len(function.params) == 1:
        owner.properties.append(function)
    elif owner.value:
        keyed = gives and len(function.params) == 2 and function.params[1].keys
        require(keyed, function, "a (value) has only properties, lists and a getter with @keys")
        owner.setting = function
    else:
        owner.methods.append(function)
        # Locks are taken from later types to earlier ones, so no two calls wait for each other.
        earlier = list(api.classes)[: list(api.classes).index(owner.name)]
        function.holds_lock = (
            not owner.shared
            and not function.blocks
            and all(each.type in earlier for each in function.inputs if each.kind is Kind.OBJECT)
        )
    if owner.value:
        require(function.returns.kind is not Kind.OBJECT, function, "a (value) holds no object")


def sort_into_classes(api: Api) -> None:
    for function in api.all_functions.values():
        if function.c_name.startswith(RUNTIME):
            continue
        owner = owner_of(api, function)
        if owner and function.verb == "free":
            owner.free = function
            continue
        if owner:
            add_member(api, owner, function)
        else:
            api.functions.append(function)
        check_shape(api, function)
    for table in api.tables.values():
        for slot in table.slots:
            answers = slot.returns.kind in (Kind.VOID, Kind.STATUS)
            require(answers and not slot.result, slot, "a slot returns a status or nothing")
