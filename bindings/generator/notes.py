"""Reads a doc comment: its prose, its tags and the notes in brackets."""

import re
from dataclasses import dataclass, field

NOTE = re.compile(
    r"\((borrowed-from|borrowed|retained|consumed|copied|closure|strings|settings|array|out|owned"
    r"|partial|static|error|nullable|shared|value|explicit|narrowing|replaced|null-if-refused"
    r"|optional|required)(?: (\w+))?\)"
)
KEY = re.compile(r"(\w+) \((string|strings|bool|int|duration)\)(.*)")


class HeaderError(Exception):
    """A header says something that cannot be bound."""


@dataclass
class Noted:
    """Prose, and the notes that stood in it, each with its argument or ""."""

    text: str = ""
    notes: dict[str, str] = field(default_factory=dict)


@dataclass
class Key:
    """One key of a `(settings)` parameter."""

    name: str
    kind: str
    doc: str
    explicit: bool  # zero or false is not the same as leaving it out
    narrowing: bool  # an empty list must not stand for everything


@dataclass
class Comment:
    summary: Noted
    params: dict[str, Noted] = field(default_factory=dict)
    returns: Noted = field(default_factory=Noted)
    keys: dict[str, list[Key]] = field(default_factory=dict)  # by parameter
    keys_from: dict[str, str] = field(default_factory=dict)  # parameter -> function


def noted(text: str) -> Noted:
    return Noted(" ".join(NOTE.sub("", text).split()), dict(NOTE.findall(text)))


def parse_comment(raw: str, where: str) -> Comment:
    body = re.sub(r"^/\*\*<?|\*/$", "", raw)
    summary, *tags = re.split(r"^\s*@", re.sub(r"^\s*\*", "", body, flags=re.M), flags=re.M)
    comment = Comment(noted(summary))
    param = ""
    for tag in tags:
        word, _, rest = " ".join(tag.split()).partition(" ")
        if word == "param":
            param, _, rest = rest.partition(" ")
            comment.params[param] = noted(rest)
        elif word == "return":
            comment.returns = noted(rest)
        elif word == "keys":
            comment.keys_from[param] = rest
        elif word == "key" and (match := KEY.fullmatch(rest)):
            doc = noted(match[3])
            key = Key(
                match[1], match[2], doc.text, "explicit" in doc.notes, "narrowing" in doc.notes
            )
            comment.keys.setdefault(param, []).append(key)
        elif word != "since":
            raise HeaderError(f"{where}: cannot read `@{word} {rest}`")
    return comment
