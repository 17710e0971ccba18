"""From the bytes of an .rds or .RData file to nodes. Nothing in the file is evaluated.

The format is described under "Serialization Formats" in the R Internals manual. Every object
starts with a word of flags, whose low byte is its type.
"""

import codecs
import functools
import itertools
import re
from collections.abc import Generator
from typing import Any

import numpy as np

from ..errors import HypernetsError, TooLarge
from .r_nodes import Node, expand, masked
from .r_streams import String, damaged, open_stream
from .source import decode

WORKSPACE = re.compile(rb"RD[XAB][23]\r?\n")
MAX_DEPTH = 50_000
# What comes of an object whose parts are missing, or not of the types that they should be.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError)

_SYMBOL, _PAIRLIST, _ENVIRONMENT, _CALL, _CHARS, _BYTECODE = 1, 2, 4, 6, 9, 21
_ALTREP, _NULL, _REFERENCE = 238, 254, 255
_HAS_ATTRIBUTES, _HAS_TAG = 1 << 9, 1 << 10
_BYTES, _LATIN1, _UTF8, _ASCII = (1 << bit for bit in (13, 14, 15, 18))
_CELLS = {2: "pairlist", 3: "closure", 5: "promise", 6: "language", 17: "..."}
_ATOMIC = {10: "logical", 13: "integer", 14: "double", 15: "complex", 16: "character", 24: "raw"}
_LISTS = {19: "list", 20: "expression"}
_PRIMITIVES = {7: "special", 8: "builtin"}
_POINTERS = {22: "externalptr", 23: "weakref"}
_S4 = 25
# Objects that are their type code and nothing more.
_CONSTANTS = {
    241: ("environment", "base"),
    242: ("environment", "R_EmptyEnv"),
    250: ("environment", "namespace:base"),
    251: ("symbol", ""),  # A missing argument.
    252: ("symbol", ""),  # An unbound value.
    253: ("environment", "R_GlobalEnv"),
    _NULL: ("NULL", None),
}
# Environments saved by name, with the name's prefix: by a `refhook`, packages and namespaces.
_NAMED_ENVIRONMENTS = {247: "", 248: "", 249: "namespace:"}
# In byte code, a cell of a call has a code of its own if it is shared or has attributes.
_SHARED_CELL_USE, _SHARED_CELL, _CELLS_WITH_ATTRIBUTES = 243, 244, (239, 240)
_CODE_CELLS = (_PAIRLIST, _CALL, _SHARED_CELL_USE, _SHARED_CELL, *_CELLS_WITH_ATTRIBUTES)
_NULL_SLOT = "\1NULL\1"

# A step yields the step that reads each of its parts, and is sent that part. Python's own stack
# would not do: a formula or a dendrogram nests as deep as it has terms or leaves.
Step = Generator[Any, Any, Any]


def parse(data: bytes, encoding: str | None = None) -> dict[str, Node]:
    """The objects of a workspace by name, or the one object of an .rds file under "".

    `data` is decompressed. `encoding` is that of strings for which R recorded none, or a wrong one.
    """
    workspace = WORKSPACE.match(data)
    try:
        root = _run(_Parser(data, workspace.end() if workspace else 0, encoding).item())
        return _by_name(root) if workspace else {"": root}
    except HypernetsError:
        raise
    except (*MALFORMED, RecursionError) as error:
        raise damaged("an object in it is malformed") from error


def _run(first: Step) -> Node:
    steps: list[Step] = [first]
    part: Any = None
    while steps:
        try:
            steps.append(steps[-1].send(part))
            part = None
        except StopIteration as finished:
            steps.pop()
            part = finished.value
        if len(steps) > MAX_DEPTH:
            raise TooLarge(
                f"its objects nest over {MAX_DEPTH:,} deep; "
                "save the one that you need with saveRDS()."
            )
    return part


def _by_name(pairs: Node) -> dict[str, Node]:
    if pairs.type == "NULL":
        return {}
    if pairs.type != "pairlist":
        raise damaged("a list of named objects is something else")
    return dict(zip(pairs.attribute("names"), pairs.values, strict=True))


class _Parser:
    def __init__(self, data: bytes, start: int, encoding: str | None) -> None:
        self._stream = open_stream(data, start)
        self._encoding = encoding
        self._references: list[Node] = []
        version, _written_by, _needs = self._stream.integers(3)
        if version not in (2, 3):
            raise damaged(f"R has no format {version}")
        self._native = _codec(self._stream.text(self._length())) if version == 3 else "utf-8"

    def item(self, flags: int | None = None) -> Step:
        """Read one object."""
        flags = self._stream.integer() if flags is None else flags
        code = flags & 0xFF
        if code == _REFERENCE:
            number = flags >> 8 or self._stream.integer()
            if not 0 < number <= len(self._references):
                raise damaged("it refers to an object that it lacks")
            return self._references[number - 1]
        if code in _ATOMIC:
            node = Node(_ATOMIC[code], self._vector(_ATOMIC[code], self._length()))
        elif code in _CELLS:
            return (yield from self._cells(flags))
        elif code in _CONSTANTS:
            type, name = _CONSTANTS[code]
            return Node(type, name=name)
        elif code in _LISTS:
            node = Node(_LISTS[code], (yield from self._items(self._length())))
        elif code == _SYMBOL:
            name = self._names(1)[0]
            return self._remember(Node("NULL") if name == _NULL_SLOT else Node("symbol", name=name))
        elif code == _ALTREP:
            about, state, attributes = yield from self._items(3)
            form, package, stored_as = about.values
            type = (_ATOMIC | _LISTS)[stored_as.values[0]]
            node = Node(type, functools.partial(expand, form.name, package.name, state))
            node.attributes = _by_name(attributes)
            return node
        else:
            node = yield from self._opaque(code)
        if flags & _HAS_ATTRIBUTES:
            node.attributes = _by_name((yield self.item()))
        return node

    def _opaque(self, code: int) -> Step:
        """Read past an object whose content is of no use without R."""
        if code == _ENVIRONMENT:
            node = self._remember(Node("environment"))
            self._stream.integer()  # Whether it is locked.
            _parent, _frame, _hash_table, attributes = yield from self._items(4)
            node.attributes = _by_name(attributes)
        elif code in _NAMED_ENVIRONMENTS:
            self._stream.integer()  # Always 0.
            name = _NAMED_ENVIRONMENTS[code] + "".join(self._names(self._length())[:1])
            node = self._remember(Node("environment", name=name))
        elif code in _POINTERS:
            node = self._remember(Node(_POINTERS[code]))
            yield from self._items(2 if node.type == "externalptr" else 0)
        elif code in _PRIMITIVES:
            node = Node(_PRIMITIVES[code], name=self._stream.text(self._length()).decode())
        elif code == _BYTECODE:
            self._stream.integer()  # How many cells are shared.
            yield self._bytecode()
            node = Node("bytecode")
        elif code == _S4:
            node = Node("S4")
        elif code == _CHARS:  # A bare string, as external pointers may hold.
            self._stream.text(max(self._stream.integer(), 0))
            node = Node("char")
        else:
            raise damaged(f"R has no type {code}")
        return node

    def _length(self) -> int:
        if (length := self._stream.integer()) < 0:
            raise damaged("a length is negative")
        return length

    def _remember(self, node: Node) -> Node:
        self._references.append(node)
        return node

    def _items(self, count: int) -> Step:
        items = []
        for _ in range(count):
            items.append((yield self.item()))
        return items

    def _cells(self, flags: int) -> Step:
        """A chain of cells, each with its attributes, a tag, a value and the rest of the chain."""
        type = _CELLS[flags & 0xFF]
        attributes, tags, items = dict[str, Node](), [], list[Node]()
        while flags & 0xFF in _CELLS:
            if flags & _HAS_ATTRIBUTES:
                found = _by_name((yield self.item()))
                attributes = attributes if items else found
            tags.append((yield self.item()).name if flags & _HAS_TAG else "")
            items.append((yield self.item()))
            flags = self._stream.integer()
        if flags & 0xFF != _NULL:  # A function's body, or the second of a pair.
            tags.append("")
            items.append((yield self.item(flags)))
        if type == "pairlist":
            node = Node(type, items)
            if any(tags):
                attributes["names"] = Node("character", tags)
        else:
            node = Node(type, name=items[0].name if type == "language" else None)
        node.attributes = attributes
        return node

    def _bytecode(self) -> Step:
        yield self.item()  # The instructions. The constants follow.
        for _ in range(self._length()):
            code = self._stream.integer()
            yield self._bytecode() if code == _BYTECODE else self._bytecode_constant(code)

    def _bytecode_constant(self, code: int) -> Step:
        while code in _CODE_CELLS:
            if code in (_SHARED_CELL, _SHARED_CELL_USE):
                self._stream.integer()  # Its number.
                if code == _SHARED_CELL_USE:
                    return
                code = self._stream.integer()
            if code in _CELLS_WITH_ATTRIBUTES:
                yield self.item()
            yield self.item()  # The tag.
            yield self._bytecode_constant(self._stream.integer())
            code = self._stream.integer()
        yield self.item()

    def _vector(self, type: str, length: int) -> Any:
        if type == "character":
            return functools.partial(self._texts, self._stream.strings(length))
        if type == "double":
            return self._stream.doubles(length)
        if type == "complex":
            return self._stream.doubles(2 * length).view(complex)
        if type == "raw":
            return np.frombuffer(self._stream.raw(length), np.uint8).copy()
        return masked(self._stream.integers(length), bool if type == "logical" else np.int32)

    def _names(self, count: int) -> list[str]:
        """Symbols. One in a stray encoding must not keep the other objects from being read."""
        return [
            (text or b"").decode(self._codec_of(flags), "backslashreplace")
            for flags, text in self._stream.strings(count)
        ]

    def _codec_of(self, flags: int) -> str:
        if flags & 0xFF != _CHARS:
            raise damaged("a string is something else")
        if flags & (_ASCII | _UTF8 | _BYTES):
            return "utf-8"
        # R reads its "latin1" as Windows-1252.
        return "cp1252" if flags & _LATIN1 else self._native

    def _texts(self, strings: list[String]) -> list[str | None]:
        codec = {flags: self._codec_of(flags) for flags in {flags for flags, _ in strings}}
        texts: list[str | None] = []
        unknown: dict[int, bytes] = {}
        for flags, text in strings:
            try:
                texts.append(None if text is None else text.decode(codec[flags]))
            except UnicodeDecodeError as error:
                unknown[len(texts)] = error.object
                texts.append(None)
        if unknown:  # Together, they say more about their encoding than each does alone.
            lines = iter(decode(b"\n".join(unknown.values()), self._encoding, "a text").split("\n"))
            for at, text in unknown.items():
                texts[at] = "\n".join(itertools.islice(lines, text.count(b"\n") + 1))
        return texts


def _codec(native: bytes) -> str:
    """Python's name for the encoding of the session that saved the file."""
    try:
        name = codecs.lookup(native.decode()).name
    except LookupError:
        return "utf-8"
    # A session in the C locale calls its encoding ASCII, and holds whatever bytes it was given.
    return "utf-8" if name == "ascii" else name
