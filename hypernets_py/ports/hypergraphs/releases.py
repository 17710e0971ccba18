"""The two releases of the R package, and which of them a call stands for.

hypernets sorts names by the locale. hypergraphs, as it was renamed, sorts them by code point.
"""

from typing import NamedTuple

from ...analysis.calls import Call, defaults
from ...analysis.settings import setting_of


class Release(NamedTuple):
    """An R package, the version of it that was recorded, and the `collation` of its order."""

    package: str
    version: str
    collation: str

    def __str__(self) -> str:
        return f"{self.package} {self.version}"


CURRENT = Release("hypergraphs", "0.7.10", "C")
EARLIER = Release("hypernets", "0.6.0", "icu")

# What only the current release is known to have: whole functions, and arguments of older ones.
_NEW_FUNCTIONS = {
    *("hypergraph", "dual_hypergraph", "hg_topics", "hg_topic_search", "topic_network"),
    *("hg_cocluster", "hg_embed", "hg_null_test"),
    "hg_centrality",  # The earlier one is not exact.
}
_NEW_ARGUMENTS = {
    "text_hypergraph": ("separator",),
    "stop_words_en": ("type",),
    "clean_text": ("boilerplate",),
    "hg_get": ("sort_by", "top", "node"),
    "hg_subset": ("where",),
    "hg_classify": ("holdout",),
    "hg_cluster": ("parallel", "n_cores"),
    "hg_keywords": ("scores", "centrality"),
    "hg_topic_quality": ("topics",),
}


def collation_of(call: Call) -> str | None:
    """The sort order of a call, or None if it sorts nothing."""
    return setting_of(call, "collation") or getattr(call.data, "collation", None)


def release_of(call: Call) -> Release:
    """The release that sorts names as `call` does."""
    return CURRENT if collation_of(call) in (None, CURRENT.collation) else EARLIER


def needs_current(call: Call) -> bool:
    """Whether a call, or one that made its data, uses what the earlier release lacks."""
    for link in call.chain:
        name, usual = link.function.__name__, defaults(link.function)
        given = {k: v for k, v in link.arguments.items() if k in _NEW_ARGUMENTS.get(name, ())}
        if name in _NEW_FUNCTIONS or any(
            type(value) is not type(usual[key]) or value != usual[key]
            for key, value in given.items()
        ):
            return True
    return False


def packages_for(call: Call) -> tuple[str, ...]:
    """The real packages that can make a call. Without any, only ``r_reference`` can."""
    able = [CURRENT] if needs_current(call) else [CURRENT, EARLIER]
    sorts = collation_of(call) is not None
    return tuple(each.package for each in able if not sorts or each == release_of(call))
