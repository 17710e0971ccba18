"""Which k the evidence supports, and why, in plain words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..plots.stability import score_text, with_intervals
from ..ports.hypergraphs.subsampling import Study
from ..resampling.jaccard import RECOVERED

FEWEST_RUNS = 10
_SMALL_CLUSTER = 10  # Nodes in a subsample.
_MANY_REPEATS = 0.05


class Finding(NamedTuple):
    """The conclusion of a study."""

    k: int | None  # The largest k at which every cluster is stable.
    shown: int  # The k whose clusters are described.
    headline: str
    reasons: list[str]
    cautions: list[str]


def evidence_of(study: Study) -> pd.DataFrame:
    """The study's table by k, with the weakest cluster's margin and whether all are stable."""
    table = study.table("k").set_index("k", drop=False)
    table["margin"] = with_intervals(study.table("runs")).set_index("k")["min_margin"]
    table["tied"] = [study.full[k].tied for k in study.ks]
    table["measured"] = table["n_runs"] >= min(FEWEST_RUNS, len(study.draws))
    table["stable"] = (table["min_jaccard"] >= RECOVERED) & table["measured"] & ~table["tied"]
    return table


def conclude(study: Study, evidence: pd.DataFrame, noun: str, shown: int | None) -> Finding:
    """Weigh the `evidence`. `shown` is the k that the user wants described, if any."""
    stable, widest = evidence.index[evidence["stable"]].tolist(), evidence["eigengap"].idxmax()
    n_runs, n_boot = evidence["n_runs"].iloc[0], len(study.draws)
    reasons = [
        f"The {len(study.nodes):,} {noun}s were split into {span(study.ks, 'or')} clusters. The "
        f"same was then done with {counted(n_boot, 'random subsample')} of "
        f"{study.draws.shape[1]:,}, to see which clusters come back. A cluster scores from 0 to "
        f"1, and {RECOVERED} or more counts as stable."
    ]
    if stable:
        best = max(stable)
        headline = f"The evidence supports {best} clusters."
        reasons.append(_why_supported(evidence, stable))
    elif evidence["measured"].any():
        best = evidence["min_jaccard"].idxmax()
        headline = "No number of clusters that was tried is stable."
        reasons.append(_why_not(evidence.loc[best], noun))
    else:
        best, headline = widest, "Stability could not be measured."
        reasons.append(
            f"{n_boot - n_runs:,} of the {n_boot:,} subsamples fell into unconnected parts, which "
            "cannot be scored. Larger subsamples hold together better: raise the fraction."
        )
    if len(evidence) > 1 and stable:
        verdict = "agrees" if widest == best else "points elsewhere"
        if widest != best and widest in stable:
            verdict = "favours a coarser view"
        reasons[-1] += f" The spectrum {verdict}: its widest gap is at k = {widest}."
    if shown is not None and shown != best:
        reasons.append(f"As requested, the clusters described are those of k = {shown}.")
    cautions = _cautions(study, evidence, best, noun) if evidence["measured"].any() else []
    return Finding(int(best) if stable else None, int(shown or best), headline, reasons, cautions)


def _why_supported(evidence: pd.DataFrame, stable: list[int]) -> str:
    *coarser, best = stable
    weakest = evidence["min_jaccard"]
    text = f"At k = {best} every cluster is stable: the weakest scores {score_text(weakest[best])}."
    if (finer := weakest[(weakest.index > best) & ~evidence["tied"]]).size:
        text += f" At any larger k, the weakest scores {score_text(finer.max())} at best."
    if coarser:
        text += f" The coarser split{'s' * (len(coarser) > 1)} into {span(coarser, 'and')} "
        text += "are stable too." if len(coarser) > 1 else "is stable too."
    return text


def _why_not(closest: pd.Series, noun: str) -> str:
    k, n_stable = closest["k"], closest["n_stable"]
    text = (
        f"The closest is k = {k}, where {n_stable or 'none'} of the {k} clusters "
        f"{'are' if n_stable > 1 else 'is'} stable and the weakest scores "
        f"{score_text(closest['min_jaccard'])}. The split depends on which {noun}s happen to be "
        "in the data."
    )
    return text + " A stable cluster can still be read on its own." * bool(n_stable)


def _cautions(study: Study, evidence: pd.DataFrame, best: int, noun: str) -> list[str]:
    row, n, cautions = evidence.loc[best], len(study.nodes), []
    is_close = (evidence["min_jaccard"] - RECOVERED).abs() < evidence["margin"]
    if close := [k for k in evidence.index[is_close] if k >= best or not row["stable"]]:
        cautions.append(
            f"It is a close call at k = {span(close, 'and')}: the 95% interval of the weakest "
            f"cluster includes {RECOVERED}. More subsamples would narrow it."
        )
        if best in close and (clear := evidence.index[evidence["stable"] & ~is_close]).size:
            cautions[-1] += f" The safer choice is k = {clear.max()}."
    if row["stable"] and best == max(study.ks):
        which = "only" if len(evidence) == 1 else "largest"
        cautions.append(f"{best} is the {which} k that was tried. A larger one may be stable too.")
    if row["n_runs"] < 2 * FEWEST_RUNS:
        cautions.append(f"The scores rest on only {counted(row['n_runs'], 'subsample')}.")
    if row["n_failed"]:
        cautions.append(
            f"{row['n_failed']:,} of the {len(study.draws):,} subsamples fell into unconnected "
            "parts and could not be scored, so the scores may be too kind."
        )
    if tied := evidence.index[evidence["tied"]].tolist():
        cautions.append(
            f"At k = {span(tied, 'and')}, eigenvalues k and k + 1 tie. Such a split is arbitrary, "
            "so it does not count as stable, and R may give another."
        )
    smallest = np.bincount(study.full[best].labels).min()
    if smallest * study.draws.shape[1] < _SMALL_CLUSTER * n:
        cautions.append(
            f"At k = {best} the smallest cluster has only {counted(smallest, noun)}. The score of "
            "so small a cluster is rough."
        )
    if study.n_repeats >= _MANY_REPEATS * n:
        cautions.append(
            f"{study.n_repeats:,} of the {n:,} {noun}s cannot be told from another one. Repeats "
            "always stay together, which can make clusters look more stable than they are."
        )
    return cautions


def counted(count: int, noun: str) -> str:
    """``1 word``, ``2,000 words``."""
    return f"{count:,} {noun}{'s' * int(count != 1)}"


def span(ks: Sequence[int], conjunction: str) -> str:
    """``2 to 8`` for a run of numbers, and otherwise a list."""
    if len(ks) > 3 and ks[-1] - ks[0] == len(ks) - 1:
        return f"{ks[0]} to {ks[-1]}"
    return joined(ks, conjunction)


def joined(items: Sequence[Any], conjunction: str = "and") -> str:
    """``a, b and c``."""
    *first, last = map(str, items)
    return f"{', '.join(first)} {conjunction} {last}" if first else last
