"""An audit's findings as text, JSON and JUnit XML."""

import itertools
import json
import math
import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple
from xml.etree import ElementTree

import pandas as pd

from ..analysis.results import Result
from ..runtime.files import FilePath, write_file

_WIDTH = 100
_MOST_VALUES_SHOWN = 8
# A terminal would obey these, and XML forbids most of them.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Case(NamedTuple):
    """One test case of a JUnit file."""

    name: str
    outcome: Literal["passed", "failure", "skipped"]
    message: str = ""


class Section(NamedTuple):
    """A part of a summary or of a page."""

    title: str
    paragraphs: Sequence[str] = ()
    table: pd.DataFrame | None = None
    code: str = ""

    @property
    def is_empty(self) -> bool:
        """Whether it has nothing but its title."""
        return not (self.paragraphs or self.code) and (self.table is None or self.table.empty)

    def lines(self) -> list[str]:
        """The section as text."""
        if self.table is None or self.table.empty:
            return section(self.title, self.paragraphs)
        text = self.table.to_string(index=False, na_rep="", float_format="{:.3f}".format)
        return ["", self.title, *(f"  {line}".rstrip() for line in text.splitlines())]


class Findings(Result, ABC):
    """Base of what `verify` and `fragility` return. It prints as a summary."""

    analysis: str
    notes: list[str]
    provenance: dict[str, Any]

    @abstractmethod
    def _lines(self) -> Iterator[str]:
        """The summary, up to the notes."""

    @abstractmethod
    def _fields(self) -> dict[str, Any]:
        """The findings, for JSON."""

    @abstractmethod
    def _cases(self) -> Iterator[Case]:
        """The findings, for JUnit."""

    def opening(self) -> list[str]:
        """The verdict, and any sentence that goes with it."""
        return list(itertools.takewhile(bool, self._lines()))

    def sections(self) -> Iterator[Section]:
        """What a page shows below the verdict."""
        cases = pd.DataFrame(self._cases(), columns=["check", "outcome", "detail"])
        yield Section("Checks", table=cases)

    def __repr__(self) -> str:
        lines = [*self._lines(), *section("Notes", self.notes)]
        lines += section("Record", record_lines(self.provenance))
        return _printable("\n".join(lines))

    def to_dict(self) -> dict[str, Any]:
        """Everything, in JSON's types. A missing number is None and an infinite one "Inf"."""
        fields = {"analysis": self.analysis, **self._fields(), "notes": self.notes}
        return dict(_strict(fields | self.provenance))

    def to_json(self, path: FilePath | None = None) -> str:
        """Return `to_dict` as JSON, and write it to `path` if one is given."""
        return self._saved(json.dumps(self.to_dict(), indent=2, allow_nan=False) + "\n", path)

    def to_junit(self, path: FilePath | None = None) -> str:
        """Return JUnit XML for a CI server, and write it to `path` if one is given."""
        cases, name = list(self._cases()), f"{type(self).__name__}.{self.analysis}"
        outcomes = [case.outcome for case in cases]
        counts = {"failures": outcomes.count("failure"), "skipped": outcomes.count("skipped")}
        root = ElementTree.Element("testsuites")
        suite = _element(root, "testsuite", name=name, tests=len(cases), errors=0, **counts)
        properties = _element(suite, "properties")
        for key, value in self._properties():
            _element(properties, "property", name=key, value=value)
        for case in cases:
            element = _element(suite, "testcase", classname=name, name=case.name)
            if case.outcome != "passed":
                _element(element, case.outcome, message=case.message).text = _printable(
                    case.message
                )
        _element(suite, "system-out").text = repr(self)
        ElementTree.indent(root)
        xml = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True).decode()
        return self._saved(xml + "\n", path)

    def _saved(self, text: str, path: FilePath | None) -> str:
        if path is not None:
            write_file(path, text, self.provenance["files"])
        return text

    def _properties(self) -> Iterator[tuple[str, str]]:
        record = self.provenance
        yield "input_sha256", record["input_sha256"]
        yield from ((f"sha256.{name}", digest) for name, digest in record["files"].items())
        for call in record["calls"]:
            for name, value in call["settings"].items():
                yield f"{call['function']}.{name}", json.dumps(_strict(value))
        yield from ((f"version.{name}", version) for name, version in record["versions"].items())


def record_lines(record: dict[str, Any]) -> Iterator[str]:
    """A `provenance` in words."""
    yield f"Input SHA-256: {record['input_sha256']}"
    yield from (f"{name}: {digest}" for name, digest in record["files"].items())
    for call in record["calls"]:
        settings = (f"{name}={_brief(value)}" for name, value in call["settings"].items())
        yield f"{call['function']}({', '.join(settings)})"
    if record["set_aside"]:
        yield f"Set aside: {_brief(list(record['set_aside']))}"
    yield ", ".join(f"{name} {version}" for name, version in record["versions"].items())


def section(title: str, paragraphs: Iterable[str]) -> list[str]:
    """A heading and its paragraphs, indented and wrapped; nothing if there are none."""
    wrapper = textwrap.TextWrapper(
        _WIDTH, "  ", "    ", break_long_words=False, break_on_hyphens=False
    )
    lines = [wrapper.fill(paragraph) for paragraph in paragraphs]
    return ["", title, *lines] if lines else []


def _element(parent: ElementTree.Element, tag: str, **attributes: Any) -> ElementTree.Element:
    texts = {name: _printable(str(value)) for name, value in attributes.items()}
    return ElementTree.SubElement(parent, tag, texts)


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def _brief(value: Any) -> str:
    if isinstance(value, list | dict) and len(value) > _MOST_VALUES_SHOWN:
        return f"[{', '.join(map(repr, list(value)[:3]))}, ... {len(value):,} values]"
    return repr(value)


def _strict(value: Any) -> Any:
    """`value` without the numbers that JSON lacks."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_strict(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    return value
