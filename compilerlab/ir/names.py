"""How names and strings are spelled: bare when they can be, otherwise quoted with `\\XX` byte escapes."""

import re
from functools import lru_cache

_BARE = re.compile(r"[-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+")
_ESCAPE = re.compile(rb"\\(\\|[0-9a-fA-F]{2})")
# `%"0"` is a name while `%0` is a number. The first keeps its quotes, so that the two stay apart.
_QUOTED_NUMBER = re.compile(r'"[0-9]+"')


@lru_cache(maxsize=4096)  # The same few names come in every function.
def spell(name: str) -> str:
    return name if _BARE.fullmatch(name) or _QUOTED_NUMBER.fullmatch(name) else quote(name)


def read_name(spelling: str) -> str:
    return spelling if spelling[0] != '"' or _QUOTED_NUMBER.fullmatch(spelling) else unquote(spelling)


def is_number(name: str) -> bool:
    return name.isdigit() and name.isascii()


def quote(text: str) -> str:
    # A backtick is escaped too: sentences use it to mark where code starts and ends.
    return '"' + "".join(c if c.isprintable() and c not in '"\\`' else _escape(c) for c in text) + '"'


def unquote(spelling: str) -> str:
    """Bytes that are not UTF-8 become lone surrogates, which `quote` turns back into the same bytes."""
    raw = spelling[1:-1].encode(errors="surrogateescape")
    raw = _ESCAPE.sub(lambda found: b"\\" if found[1] == b"\\" else bytes([int(found[1], 16)]), raw)
    return raw.decode(errors="surrogateescape")


def _escape(char: str) -> str:
    return "".join(f"\\{byte:02X}" for byte in char.encode(errors="surrogateescape"))


class Namespace:
    """Hands out names that nothing else in a function has had."""

    def __init__(self) -> None:
        self._owners: dict[str, object] = {}
        self._suffixes: dict[str, int] = {}

    def clear(self) -> None:
        self._owners.clear()
        self._suffixes.clear()

    def claim(self, name: str, owner: object) -> str:
        """`name` if it is free or already the owner's, otherwise a numbered variation of it."""
        if self._owners.setdefault(name, owner) is owner:
            return name
        stem = f"v{name}" if is_number(name) else name
        while self._owners.setdefault(name, owner) is not owner:
            self._suffixes[stem] = self._suffixes.get(stem, 0) + 1
            name = f"{stem}.{self._suffixes[stem]}"
        return name
