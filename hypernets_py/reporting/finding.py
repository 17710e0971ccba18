"""What was found, and why, in plain words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from ..findings.chance import SHUFFLED_Z
from ..findings.clusters import Clusters
from ..findings.profiles import Association
from ..findings.selection import BY_CHANCE, NO_TERMS, UNMEASURED
from ..findings.surroundings import divisible
from ..plots.stability import score_text, with_intervals
from ..readers.any_data import Nouns
from ..resampling.jaccard import RECOVERED
from ..resampling.verdicts import FEWEST_RUNS
from .wording import counted, percent, span

STRONG = 0.7  # An association that accounts for about half of the variation.
_MANY = 0.05


class Finding(NamedTuple):
    """The opening of the page."""

    headline: str
    reasons: list[str]
    cautions: list[str]


def conclude(found: Clusters, nouns: Nouns, n_clusters: int | None) -> Finding:
    """Put a finding into words. `n_clusters` is the k that the user wants described, if any."""
    if found.k:
        headline = f"The evidence supports {counted(found.k, 'cluster')}."
        reasons = [_why_supported(found, nouns), _how_separate(found, nouns)]
    elif (found.candidates["verdict"] == UNMEASURED).any():
        headline = "Stability could not be measured."
        reasons = [
            "Nearly all subsamples fell into unconnected parts, which cannot be scored. Larger "
            "subsamples hold together better: raise the fraction."
        ]
    else:
        headline, reasons = "No clusters were found.", [_why_not(found, nouns)]
    if n_clusters is not None:
        reasons.append(
            f"As requested, this page describes all the clusters of k = {n_clusters}, whether they "
            "hold or not."
        )
    return Finding(headline, reasons, list(_cautions(found, nouns)))


def association_cautions(
    length: Association | None, metadata: Sequence[Association], nouns: Nouns
) -> Iterator[str]:
    """Say so if the clusters closely follow something that may explain them."""
    if length is not None and length.strength >= STRONG:
        what = "length" if nouns.row == "document" else f"number of {nouns.feature}s"
        yield (
            f"The clusters differ strongly in {what} (association {length.strength:.2f} of 1). "
            "Check that they differ in more than that."
        )
    for each in metadata:
        if each.strength >= STRONG:
            yield (
                f"The clusters closely follow the column “{each.column}” (association "
                f"{each.strength:.2f} of 1), which had no part in finding them."
            )


def _why_supported(found: Clusters, nouns: Nouns) -> str:
    n, n_assigned, scores = len(found.labels), found.labels.notna().sum(), found.table["jaccard"]
    each, cover = ("It", "It covers") if found.k == 1 else ("Each", "Together they cover")
    lowest, highest = score_text(scores.min()), score_text(scores.max())
    stability = lowest if lowest == highest else f"{lowest} to {highest}"
    text = (
        f"{each} comes back when subsamples are clustered anew (stability {stability}, where "
        f"{RECOVERED} counts as stable), and is more distinct than the pieces that one gets by "
        "cutting up data with a single cluster."
    )
    if n_assigned == n:
        return f"{text} {cover} all {counted(n, nouns.row)}."
    return (
        f"{text} {cover} {n_assigned:,} of the {counted(n, nouns.row)} "
        f"({percent(n_assigned / n)}). The rest are left unassigned."
    )


def _how_separate(found: Clusters, nouns: Nouns) -> str:
    is_apart = found.table["separation"] == "apart"
    apart, shading = (found.table["cluster"][chosen].tolist() for chosen in (is_apart, ~is_apart))
    between = f"some {nouns.row}s lie in between, and could be put on either side."
    if found.k == 1:
        text = "It stands apart from the rest." if apart else f"It shades into the rest: {between}"
    elif not shading:
        text = f"The clusters are apart: few {nouns.row}s lie between them."
    elif not apart:
        text = f"The clusters shade into each other: {between}"
    else:
        text = (
            f"{_named(apart).capitalize()} stand{'s' * (len(apart) == 1)} apart. "
            f"{_named(shading).capitalize()} shade{'s' * (len(shading) == 1)} into others: "
            f"{between}"
        )
    if finer := divisible(found):
        text += f" {_named(finer).capitalize()} can be divided into finer ones that also hold."
    return text


def _why_not(found: Clusters, nouns: Nouns) -> str:
    table = found.candidates
    text = (
        f"The {counted(len(found.space.points), nouns.row)} were split into "
        f"{span(list(found.splits), 'or')} clusters. "
    )
    stable = table[table["verdict"].isin([BY_CHANCE, NO_TERMS])]
    if stable.empty:
        return text + (
            f"None of any size comes back reliably when subsamples are clustered anew: the split "
            f"depends on which {nouns.row}s happen to be in the data."
        )
    text += f"At k = {span(sorted(set(stable['k'])))}, some of them come back in subsamples. "
    if found.chance.cooccurrence < SHUFFLED_Z:
        return text + f"But {nouns.feature}s go together no more than if dealt out at random."
    if (stable["verdict"] == NO_TERMS).any():
        return text + "But those that are beyond chance have no terms of their own."
    return text + (
        "But so do the pieces of a gradient or of one long cloud, which is cut at the same places "
        "each time, and none of these is clearly more distinct than such pieces. Groups that "
        "overlap heavily, or are very small, would look the same."
    )


def _cautions(found: Clusters, nouns: Nouns) -> Iterator[str]:
    if found.k and (close := _close_calls(found.runs())):
        yield (
            f"It is a close call for {_named(close)}: the 95% interval of the stability includes "
            f"{RECOVERED}. More subsamples would narrow it."
        )
    table, largest = found.candidates, max(found.splits)
    if found.k == largest and (found.table["k"] == largest).all():
        which = "only" if len(found.splits) == 1 else "largest"
        yield f"{largest} is the {which} k that was tried. A larger one may find more."
    n_boot, n_runs = found.method.n_boot, int(pd.notna(found.splits[largest].jaccard[0]).sum())
    if not (table["verdict"] == UNMEASURED).any():
        if n_runs < 2 * FEWEST_RUNS:
            yield f"The scores rest on only {counted(n_runs, 'subsample')}."
        if n_runs < n_boot:
            yield (
                f"{n_boot - n_runs:,} of the {n_boot:,} subsamples fell into unconnected parts and "
                "could not be scored, so the scores may be too kind."
            )
    if len(found.set_aside) >= _MANY * len(found.labels):
        yield f"{counted(len(found.set_aside), nouns.row)} could not be analysed at all."
    if (n_copies := found.space.n_copies) >= _MANY * len(found.labels):
        yield (
            f"{n_copies:,} {nouns.row}s repeat another. Each was counted once in finding and "
            "testing the clusters, but the sizes count every copy."
        )


def _close_calls(runs: pd.DataFrame) -> list[int]:
    each = with_intervals(runs.assign(k=runs["cluster"]))
    return each["k"][each["min_jaccard"] - each["min_margin"] < RECOVERED].tolist()


def _named(numbers: Sequence[int]) -> str:
    return f"cluster{'s' * (len(numbers) > 1)} {span(numbers)}"
