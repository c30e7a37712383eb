"""The API as both bindings see it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from .notes import Key

PREFIX = "clouddns_"


class Kind(Enum):
    """The closed set of things that cross the boundary."""

    VOID = auto()
    STATUS = auto()
    BOOL = auto()
    INTEGER = auto()
    ENUM = auto()
    STRING = auto()
    STRINGS = auto()
    SETTINGS = auto()
    OBJECT = auto()
    VALUE = auto()
    CONTEXT = auto()  # of a blocking call, or of a callback
    TABLE = auto()
    CLOSURE = auto()
    ERROR = auto()
    ARRAY = auto()
    COUNT = auto()


@dataclass
class Param:
    """A parameter, a result or a member of a table."""

    name: str
    kind: Kind
    type: str  # the innermost C type, without the prefix
    c_type: str
    const: bool
    doc: str
    notes: dict[str, str]
    keys: list[Key] = field(default_factory=list)
    keys_of: str = ""  # the function that lists the keys

    @property
    def nullable(self) -> bool:
        return "nullable" in self.notes

    @property
    def null_if_refused(self) -> bool:
        return "null-if-refused" in self.notes

    @property
    def out(self) -> bool:
        return "out" in self.notes


@dataclass
class Function:
    """A public function, or a slot of a table."""

    c_name: str
    where: str
    header: str
    doc: str
    params: list[Param]
    returns: Param
    verb: str = ""  # what is left of the name without the object's
    this: Param | None = None
    optional: bool = False  # a slot that may be NULL
    holds_lock: bool = False  # it is short, so that other threads wait instead of failing

    @property
    def inputs(self) -> list[Param]:
        """What the caller of a binding passes."""
        hidden = (Kind.CLOSURE, Kind.ERROR, Kind.COUNT)
        return [p for p in self.params if p is not self.this and not p.out and p.kind not in hidden]

    @property
    def result(self) -> Param | None:
        """What the caller of a binding gets."""
        if self.returns.kind not in (Kind.VOID, Kind.STATUS):
            return self.returns
        return next((param for param in self.params if param.out), None)

    @property
    def blocks(self) -> bool:
        return any(param.kind is Kind.CONTEXT for param in self.params)

    @property
    def adds(self) -> bool:
        """Whether it builds its object up, which is incomplete if the call is lost."""
        this = self.this
        return (
            self.holds_lock and this is not None and not this.const and "replaced" not in this.notes
        )


@dataclass
class Listing:
    count: Function
    item: Function

    @property
    def name(self) -> str:
        word = self.item.verb
        if word.endswith("y") and word[-2] not in "aeou":
            return word[:-1] + "ies"
        return word + ("es" if word.endswith(("s", "ch", "x")) else "s")


@dataclass
class Class:
    """An opaque type. A value is copied out whole; any other is held by a handle."""

    name: str
    header: str
    doc: str
    shared: bool
    value: bool
    maker: Function | None = None  # rebuilds a value in a list, to pass it back to C
    free: Function | None = None
    setting: Function | None = None
    constructors: list[Function] = field(default_factory=list)
    properties: list[Function] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    methods: list[Function] = field(default_factory=list)

    @property
    def c_name(self) -> str:
        return PREFIX + self.name

    @property
    def contents(self) -> Listing | None:
        """The list that the object is."""
        return next((each for each in self.listings if each.name in ("items", self.name)), None)

    @property
    def renders(self) -> bool:
        return any(
            method.verb == "render" and [param.type for param in method.inputs] == ["format"]
            for method in self.methods
        )

    def field_for(self, name: str) -> str | None:
        """The field of a value that holds a parameter or a key of its maker."""
        fields = {each.verb.removeprefix("is_"): each.verb for each in self.properties}
        for listing in self.listings:
            fields[listing.name] = fields[listing.item.verb] = listing.name
        return fields.get(name)

    @property
    def setting_keys(self) -> list[str]:
        """The settings of a value that have no field of their own."""
        keys = self.setting.params[1].keys if self.setting else []
        return [key.name for key in keys if not self.field_for(key.name)]


@dataclass
class Constant:
    c_name: str
    name: str
    number: int
    doc: str


@dataclass
class Enumeration:
    name: str
    header: str
    doc: str
    constants: list[Constant]


@dataclass
class Table:
    """A struct of callbacks, and of further such tables."""

    name: str
    header: str
    doc: str
    slots: list[Function]
    groups: list[Param]

    @property
    def required(self) -> list[Function]:
        return [slot for slot in self.slots if not slot.optional]


@dataclass
class Api:
    declarations: str  # all of it, as plain C
    all_functions: dict[str, Function] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)  # those of no class
    classes: dict[str, Class] = field(default_factory=dict)
    enums: dict[str, Enumeration] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
