"""Which release of the hypergraph package a user's R has, and a call in that release's order."""

import dataclasses
import tempfile
from pathlib import Path

from ..analysis.calls import Call
from ..analysis.settings import setting_of, under
from ..ports.hypergraphs import PACKAGE
from ..ports.hypergraphs.releases import (
    CURRENT,
    EARLIER,
    collation_of,
    needs_current,
    release_of,
)
from .code import uses_hypergraphs
from .literals import r_literal
from .rscript import rscripts, run_rscript

_SECONDS_TO_START = 120


def has_releases(call: Call) -> bool:
    """Whether a call's order is that of one release or the other."""
    return uses_hypergraphs(call) and collation_of(call) is not None


def as_installed(call: Call) -> tuple[Call, list[str]]:
    """`call` in the order of the release that R has, and a note on which that is.

    If R has both or neither, the call keeps its order, which then picks the release.
    """
    if not has_releases(call):
        return call, []
    wanted, installed = release_of(call), installed_packages()
    other = EARLIER if wanted == CURRENT else CURRENT
    if installed != [other.package] or (other == EARLIER and needs_current(call)):
        return call, [] if wanted == CURRENT else [f"This is the order of {wanted}."]
    note = (
        f"Your R has {other.package} and not {wanted.package}, so both sides sort names as "
        f'{other} does. To get the result that was checked, use `collation="{other.collation}"`.'
    )
    if setting_of(call, "collation") is None:  # A hypergraph that was made from a matrix.
        return call.on(dataclasses.replace(call.data, collation=other.collation)), [note]
    return under(call, collation=other.collation), [note]


def installed_packages() -> list[str]:
    """Those of the two packages that the first R has."""
    names = r_literal(PACKAGE.names)
    code = f"for (name in {names}) if (nzchar(system.file(package = name))) writeLines(name)"
    with tempfile.TemporaryDirectory(prefix="hypernets-r-") as folder:
        script, listed = Path(folder, "packages.R"), Path(folder, "packages.txt")
        script.write_text(code + "\n")
        with listed.open("wb") as output:
            arguments = ["--default-packages=NULL", str(script)]
            run_rscript(rscripts()[0], arguments, _SECONDS_TO_START, {}, output)
        lines = listed.read_text(errors="replace").splitlines()
    return [name for name in PACKAGE.names if name in lines]
