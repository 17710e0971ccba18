"""Other ways in which an analyst might have built and weighed a hypergraph."""

import functools
from collections.abc import Iterator
from typing import Any

from ...analysis.calls import Call
from ...analysis.declaration import Alternative


def alternatives(call: Call) -> Iterator[Alternative]:
    """Another vocabulary, weighting, or number of neighbours."""
    building = call.chain[0].settings if len(call.chain) > 1 else {}
    construction = building.get("construction", "knn" if "k" in building else None)
    if construction == "knn":
        most = len(call.data.nodes) - 1
        for k in sorted(
            {max(2, building["k"] // 2), min(2 * building["k"], most)} - {building["k"]}
        ):
            yield _other(call, "neighbours", f"{k} neighbours", k=k)
    elif construction is not None:
        for count in sorted({1, 2, 5} - {building["min_count"]}):
            yield _other(call, "vocabulary", f"min_count {count}", min_count=count)
        if building["stop_words"] is not None:
            yield _other(call, "vocabulary", "no stop words", stop_words=None)
        elif building["min_chars"] < 4:  # In most languages, that drops most function words.
            yield _other(call, "vocabulary", "min_chars 4", min_chars=4)
    if (type := call.settings.get("type")) not in ("zhou", "random_walk"):
        return
    other = "zhou" if type == "random_walk" else "random_walk"
    yield Alternative("weighting", f"type {other}", functools.partial(call.changed, type=other))
    if construction == "bag":  # Only the random walk heeds the cells.
        weight = "n" if building["weight"] == "tfidf" else "tfidf"
        walk = call.changed(type="random_walk")
        yield _other(walk, "weighting", f"random_walk on {weight}", weight=weight)


def _other(call: Call, kind: str, name: str, **building: Any) -> Alternative:
    return Alternative(kind, name, lambda: call.with_link(0, call.chain[0].changed(**building)))
