"""Which release of the hypergraph package a saved result came from."""

import contextlib
from collections.abc import Mapping
from typing import Any

from ..analysis.calls import Call
from ..errors import HypernetsError
from ..ports.base.collation import sorted_names
from ..ports.hypergraphs.releases import CURRENT, EARLIER, needs_current, release_of
from ..ports.hypergraphs.structure import Hypergraph
from ..r.releases import has_releases


def release_notes(call: Call, settings: Mapping[str, Any] | None = None) -> list[str]:
    """What the order says of a saved result that `call` reproduces, under any other `settings`."""
    if not has_releases(call) or needs_current(call):
        return []
    release = release_of(call)
    if collation := (settings or {}).get("collation"):
        release = CURRENT if collation == CURRENT.collation else EARLIER
    elif _sorts_alike(call):
        return [f"These names sort alike in {CURRENT} and {EARLIER}, so it may be from either."]
    return [f"The saved result is reproduced in the order of {release}."]


def _sorts_alike(call: Call) -> bool:
    hg = call.data if isinstance(call.data, Hypergraph) else call.result
    if not isinstance(hg, Hypergraph):
        return False
    other = EARLIER if release_of(call) == CURRENT else CURRENT
    with contextlib.suppress(HypernetsError):  # The other order may need PyICU.
        lists = hg.nodes.tolist(), hg.hyperedges.tolist()
        return all(sorted_names(names, other.collation) == names for names in lists)
    return False
