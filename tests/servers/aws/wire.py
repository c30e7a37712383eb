"""Refusals, throttling, XML and paging."""

import time
from xml.sax.saxutils import escape


class Refusal(Exception):
    def __init__(self, code, message, status=400):
        super().__init__(f"{code}: {message}")
        self.code, self.status = code, status
        self.messages = [message] if isinstance(message, str) else list(message)
        self.message = message if isinstance(message, str) else f"[{', '.join(message)}]"


class Bucket:
    """A token bucket, as AWS throttles with."""

    def __init__(self, burst, per_second):
        self.burst, self.per_second = burst, per_second
        self.tokens, self.filled = burst, time.monotonic()

    def take(self, cost=1):
        now = time.monotonic()
        self.tokens = min(self.burst, self.tokens + (now - self.filled) * self.per_second)
        self.filled = now
        if cost > self.tokens:
            raise Refusal("Throttling", "Rate exceeded")
        self.tokens -= cost


class Many:
    """A list whose items are each wrapped in an element of this name."""

    def __init__(self, name, items):
        self.name, self.items = name, items


def xml(value, item="member"):
    """Dicts become elements, lists <member>s, and None nothing."""
    if isinstance(value, dict):
        return "".join(f"<{k}>{xml(v, item)}</{k}>" for k, v in value.items() if v is not None)
    if isinstance(value, list):
        value = Many(item, value)
    if isinstance(value, Many):
        return "".join(xml({value.name: each}, item) for each in value.items)
    return str(value).lower() if isinstance(value, bool) else escape(str(value))


def page_of(items, token, size):
    """One page of `items`, and the token of the next."""
    start = int(token.removeprefix("from/+=")) if token else 0
    end = start + size
    return items[start:end], f"from/+={end}" if end < len(items) else None
