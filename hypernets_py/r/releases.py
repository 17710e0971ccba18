"""Which release of the hypergraph package a user's R has, and a call in that release's order."""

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


def as_installed(call: Call) -> Call:
    """The call that R makes of `call`: itself, unless R has only the release with another order.

    If R has both or neither, the call's order picks the release. So it does for a hypergraph
    from a matrix, which neither release sorts.
    """
    if not has_releases(call) or setting_of(call, "collation") is None:
        return call
    other = EARLIER if release_of(call) == CURRENT else CURRENT
    if (other == EARLIER and needs_current(call)) or installed_packages() != [other.package]:
        return call
    return under(call, collation=other.collation)


def order_cause(in_r: Call) -> str:
    """Why a result differs from that of `in_r`, which is from `as_installed`."""
    release = release_of(in_r)
    return (
        f"Your R has {release.package}, which sorts names in another order, as {release} does. "
        f'To match it, use `collation="{release.collation}"`.'
    )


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
