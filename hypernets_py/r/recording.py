"""Read what the recorder wrote. docs/scripts.md describes the format. No code in it is run."""

import hashlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import BadInput, HypernetsError
from ..readers.r_files import is_r_data
from ..readers.r_nodes import Node
from ..readers.r_parser import MALFORMED, parse
from ..readers.r_streams import NA_INTEGER
from ..readers.source import read_bytes, reading
from ..runtime.checks import Ints
from ..runtime.files import FilePath
from .recorder import FORMAT

VERSION = 1
STAND_IN = "r_reference"  # The version of a package that was not the real one.


class Argument(NamedTuple):
    """An argument that a call was given."""

    name: str  # In full, if it is one of the function's own. Empty if it went by position.
    text: str  # How the script spelled it, unless it was a constant.
    value: Node | None  # None for a function.
    method: str  # Our name for that function, if it is a ported one.


@dataclass(frozen=True, eq=False)
class RecordedCall:
    """A call that R made. If it has a `problem`, only its name and place are sure to be known."""

    number: int  # From 1, in the order in which the calls ended.
    name: str
    r_name: str
    file: str
    line: int | None
    target: str  # The variable that got the result.
    problem: str
    package: str
    version: str
    arguments: list[Argument]
    result: Node
    view: Node  # The result, in the form in which it is compared.
    before: Ints  # ``.Random.seed``.
    after: Ints
    reseeded: float | None  # What the function itself first gave ``set.seed``.

    @property
    def place(self) -> str:
        """Where in the script it is."""
        return f"{self.file}:{self.line}" if self.line else self.file or "the console"


class Journal(NamedTuple):
    """The content of a recording."""

    script: str
    versions: dict[str, str]
    calls: list[RecordedCall]
    problem: str  # Why the script did not reach its end.


def read_journal(path: FilePath) -> Journal:
    """Read a recording, or raise `BadInput`."""
    with reading(path):
        data = read_bytes(path)
        if not is_r_data(data) or FORMAT.encode() not in data[:200]:
            raise BadInput(
                "it is not a recording. `hypernets-py record` makes one of a script, and "
                "`against` takes a result that was saved from R."
            )
        try:
            pieces = parse(data)[""].values
            del data
            header = _fields(parse(pieces[0].values.tobytes())[""])
            if (version := _one(header, "version")) != VERSION:
                raise BadInput(
                    f"it is a recording of version {version}, and this hypernets-py reads version "
                    f"{VERSION}. Upgrade, or record the script again."
                )
            pieces.reverse()  # Each is let go once it is read.
            entries = [
                _fields(parse(pieces.pop().values.tobytes())[""]) for _ in range(len(pieces))
            ]
            return _journal(entries)
        except HypernetsError:
            raise
        except MALFORMED as error:
            raise BadInput("this recording is damaged; record the script again.") from error


def digest(node: Node, known: dict[int, bytes]) -> bytes:
    """The same for equal values. `known` keeps the answers, for nodes that outlive it."""
    if id(node) not in known:
        found, values = hashlib.sha256(f"{node.type} {node.name}".encode()), node.values
        if isinstance(values, np.ndarray):
            found.update(np.ascontiguousarray(values).data)
            found.update(np.flatnonzero(np.ma.getmask(values)).data)
        elif node.type == "character":
            found.update(ascii(values).encode())
        else:
            found.update(b"".join(digest(part, known) for part in values or ()))
        for name, attribute in sorted(node.attributes.items()):
            found.update(ascii(name).encode() + digest(attribute, known))
        known[id(node)] = found.digest()
    return known[id(node)]


def _journal(entries: list[dict[str, Node]]) -> Journal:
    header, calls = entries[0], list[RecordedCall]()
    script = _text(header, "script")
    # A session at the console has no end to reach.
    problem = "R was stopped, or is still running" if script else ""
    for entry in entries[1:]:
        if (kind := _text(entry, "kind")) == "call":
            calls.append(_call(len(calls) + 1, entry, entries))
        elif kind == "end":
            problem, line = _text(entry, "problem"), _one(entry, "line")
            problem += f" (in the statement at line {line})" if problem and line else ""
        elif kind != "value":
            raise ValueError(kind)
    versions = {"R": _text(header, "R")}
    versions |= {f"R's {name}": _text(header, name) for name in ("platform", "locale")}
    return Journal(
        script, versions | {c.package: c.version for c in calls if c.package}, calls, problem
    )


def _call(number: int, entry: dict[str, Node], entries: list[dict[str, Node]]) -> RecordedCall:
    problem, line = _text(entry, "problem"), _one(entry, "line")

    def value(fields: dict[str, Node], name: str) -> Node:
        at = _one(fields, name)
        return Node("NULL") if at is None else entries[int(at) - 1]["value"]

    def state(name: str) -> Ints:
        words = value(entry, name).values
        return np.ma.filled([] if words is None else words, NA_INTEGER).astype(np.int32, copy=False)

    def argument(fields: dict[str, Node]) -> Argument:
        held = None if "method" in fields else value(fields, "value")
        return Argument(_text(fields, "name"), _text(fields, "text"), held, _text(fields, "method"))

    reseeded = _one(entry, "reseeded")
    return RecordedCall(
        number=number,
        name=_text(entry, "name"),
        r_name=_text(entry, "r_name"),
        file=_text(entry, "file"),
        line=None if line is None else int(line),
        target=_text(entry, "target"),
        problem=problem,
        package=_text(entry, "package"),
        version=_text(entry, "package_version"),
        arguments=[] if problem else [argument(_fields(a)) for a in entry["arguments"].values],
        result=value(entry, "result"),
        view=value(entry, "view"),
        before=state("before"),
        after=state("after"),
        reseeded=None if reseeded is None else float(reseeded),
    )


def _fields(node: Node) -> dict[str, Node]:
    return dict(zip(node.attribute("names"), node.values, strict=True))


def _one(fields: dict[str, Node], name: str) -> Any:
    """A field's single value, or None if it is absent, NULL or NA."""
    values = fields[name].values if name in fields else None
    if values is None or len(values) == 0:
        return None
    return values.tolist()[0] if isinstance(values, np.ndarray) else values[0]


def _text(fields: dict[str, Node], name: str) -> str:
    return str(_one(fields, name) or "")
