"""Which release of the hypergraph package a saved result came from."""

import contextlib
from collections.abc import Mapping
from typing import Any

from ..analysis.calls import Call
from ..analysis.settings import SETTINGS, setting_of, under
from ..errors import HypernetsError, withheld
from ..ports.hypergraphs.releases import CURRENT, EARLIER, needs_current, release_of
from ..ports.hypergraphs.structure import Hypergraph
from ..r.releases import has_releases
from .compare import Tolerance
from .saved import Saved, compare_saved


def release_notes(
    call: Call, saved: Saved, tolerance: Tolerance, settings: Mapping[str, Any] | None = None
) -> list[str]:
    """Name the release whose order gives `saved`, which `call` reproduces under any `settings`."""
    if not has_releases(call) or needs_current(call) or setting_of(call, "collation") is None:
        return []
    settings = settings or {}
    if collation := settings.get("collation"):  # The call's own order has been tried.
        release = CURRENT if collation == CURRENT.collation else EARLIER
        return [f"The saved result has the order of {release}."]
    release = release_of(call)
    other = EARLIER if release == CURRENT else CURRENT
    changes = {name: value for name, value in settings.items() if name in SETTINGS}
    tolerance = tolerance._replace(decimals=settings.get("decimals", tolerance.decimals))
    with contextlib.suppress(HypernetsError), withheld():  # The other order may need PyICU.
        rival = under(call, **changes, collation=other.collation)
        if _is_same_hypergraph(call.data, rival.data) or all(
            check.passes for check in compare_saved(rival, saved, tolerance).checks
        ):
            return [f"The orders of {CURRENT} and {EARLIER} both give the saved result."]
        return [f"The saved result has the order of {release}."]
    return []


def _is_same_hypergraph(one: object, other: object) -> bool:
    """Names often sort alike in both orders, which saves running the analysis again."""
    if not (isinstance(one, Hypergraph) and isinstance(other, Hypergraph)):
        return False
    return one.nodes.equals(other.nodes) and one.hyperedges.equals(other.hyperedges)
