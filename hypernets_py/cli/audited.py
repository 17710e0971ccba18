"""What verify, fragility and r-script share: each takes one of the analysis commands."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ..analysis.calls import Call
from ..errors import BadInput
from .main import add_commands
from .options import given, input_files

if TYPE_CHECKING:
    from ..audit.findings import Findings

_FORMATS = {".json": "json", ".txt": "aligned"}


def add_analyses(
    parser: argparse.ArgumentParser, add_own: Callable[[argparse._ArgumentGroup], None]
) -> None:
    """Add the analysis commands. The options of `add_own` may come before or after them."""
    add_own(parser.add_argument_group("the audit"))
    add_commands(parser, "analysis", (), lambda own: add_own(own.add_argument_group("the audit")))


def add_reports(group: argparse._ArgumentGroup) -> None:
    """``--json`` and ``--junit``."""
    group.add_argument("--json", metavar="FILE", help="also write the findings as JSON")
    group.add_argument("--junit", metavar="FILE", help="also write them as JUnit XML")


def analysis_call(options: argparse.Namespace) -> Call:
    """The call that the analysis command stands for."""
    if "analysis" not in options:
        raise BadInput("Add the command to audit, with its arguments; see `hypernets-py list`.")
    call: Call = options.analysis.prepare(options)
    return call


def check_reports(options: argparse.Namespace) -> None:
    """Refuse a bad destination before the work starts."""
    from ..runtime.files import check_output
    from .output import names_a_page

    if "-" in given(options, "json", "junit").values():
        raise BadInput("`json` and `junit` take a file; `format` json prints JSON.")
    paths = given(options, "out", "json", "junit").values()
    targets = [check_output(p, input_files(options)).resolve() for p in paths if p != "-"]
    if len(set(targets)) < len(targets):
        raise BadInput("`out`, `json` and `junit` must name different files.")
    if not names_a_page(options) and _format(options) not in _FORMATS.values():
        raise BadInput(
            "An audit is text or JSON: use `format` json, or end `out` in .txt, .json or .html."
        )


def show_findings(findings: "Findings", options: argparse.Namespace) -> None:
    """Write the files that were asked for, and show the summary."""
    from ..audit.provenance import file_hashes
    from .output import names_a_page, show_page, show_text

    findings.provenance["files"] |= file_hashes(input_files(options))
    if "json" in options:
        findings.to_json(options.json)
    if "junit" in options:
        findings.to_junit(options.junit)
    if names_a_page(options):
        show_page(findings, options)
        return
    show_text(findings.to_json() if _format(options) == "json" else repr(findings), options)


def _format(options: argparse.Namespace) -> str | None:
    suffix = Path(getattr(options, "out", "-")).suffix.lower() or ".txt"
    return getattr(options, "format", _FORMATS.get(suffix))
