"""A plain view of what `rdata` parses.

Its own converter stops at a saved function, and drops the names of character vectors.
"""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
from rdata.parser import CharFlags, RObject, RObjectType, parse_data

from .source import decode


class Node:
    """One R object: its storage type, its attributes and its values."""

    def __init__(self, parsed: RObject, native_encoding: str | None) -> None:
        self._parsed = parsed.referenced_object or parsed
        self._native_encoding = native_encoding
        self.type: str = self._parsed.info.type.name

    @functools.cached_property
    def attributes(self) -> dict[str, "Node"]:
        return dict(self._pairs(self._parsed.attributes))

    @property
    def classes(self) -> list[str]:
        return self.attribute("class") or []

    def attribute(self, name: str) -> Any:
        """The values of an attribute, or None."""
        return self.attributes[name].values if name in self.attributes else None

    @functools.cached_property
    def values(self) -> Any:
        """An array (masked at integer and logical NA), a list of texts or of nodes, or None."""
        value = self._parsed.value
        if self.type == "STR":
            return [self._text(item) for item in value]
        if self.type == "VEC":
            return [Node(item, self._native_encoding) for item in value]
        return value if isinstance(value, np.ndarray) else None

    def _pairs(self, link: RObject | None) -> Iterator[tuple[str, "Node"]]:
        while link is not None and link.info.type is RObjectType.LIST and link.tag is not None:
            symbol = link.tag.referenced_object or link.tag
            yield str(self._text(symbol.value)), Node(link.value[0], self._native_encoding)
            link = link.value[1]

    def _text(self, string: RObject) -> str | None:
        if string.value is None:
            return None
        if string.info.gp & (CharFlags.ASCII.value | CharFlags.UTF8.value):
            return str(string.value.decode(errors="replace"))
        # R reads its "latin1" as Windows-1252.
        is_latin = string.info.gp & CharFlags.LATIN1.value
        if encoding := "cp1252" if is_latin else self._native_encoding:
            return str(string.value.decode(encoding, errors="replace"))
        return decode(string.value, label="a text")


def parse(data: bytes, is_workspace: bool) -> dict[str, Node]:
    """The objects of a workspace by name, or the one object of an .rds file under ""."""
    parsed = parse_data(data, extension=".rda" if is_workspace else ".rds")
    # A session in the C locale calls its encoding ASCII, and holds whatever bytes it was given.
    encoding = (
        None if parsed.extra.encoding in ("ANSI_X3.4-1968", "US-ASCII") else parsed.extra.encoding
    )
    root = Node(parsed.object, encoding)
    return dict(root._pairs(parsed.object)) if is_workspace else {"": root}
