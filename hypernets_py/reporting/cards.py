"""What each cluster holds: its marks, and its most and least typical rows."""

import re
from typing import NamedTuple

import pandas as pd

from ..findings.clusters import Clusters
from .wording import amount, percent

_EXCERPT, _LEAD_IN = 240, 80
_NOTABLE = 0.5  # Standard deviations.


class Mark(NamedTuple):
    """A term or a column, its value in the cluster and elsewhere, and a few words for a heading."""

    name: str
    inside: str
    elsewhere: str
    brief: str | None


class Example(NamedTuple):
    """One row, and for a borderline one the cluster that it leans to."""

    name: str
    excerpt: str
    leans_to: int | None


class Card(NamedTuple):
    """One cluster. `scores` is its row of `Clusters.table`."""

    number: int
    scores: pd.Series
    marks: list[Mark]
    typical: list[Example]
    borderline: list[Example]


def cards_of(shown: Clusters, n_terms: int, n_docs: int) -> list[Card]:
    """A card for each cluster."""
    terms, profiles, examples = shown.terms(n_terms), shown.profiles(), shown.examples(n_docs)
    profiles = profiles.iloc[(-profiles["difference"].abs()).argsort(kind="stable")]
    texts = dict(zip(shown.space.names, shown.space.texts or (), strict=False))
    cards = []
    for _, scores in shown.table.iterrows():
        number = scores["cluster"]
        marks = _term_marks(terms[terms["cluster"] == number])
        marks += _column_marks(profiles[profiles["cluster"] == number])[:n_terms]
        own = examples[examples["cluster"] == number]
        typical = _examples(own[own["role"] == "typical"], texts, [mark.name for mark in marks])
        borderline = _examples(own[own["role"] == "borderline"], texts, [])
        cards.append(Card(number, scores, marks, typical, borderline))
    return cards


def _term_marks(terms: pd.DataFrame) -> list[Mark]:
    return [
        Mark(row.term, percent(row.inside), percent(row.outside), row.term)
        for row in terms.itertuples()
    ]


def _column_marks(profiles: pd.DataFrame) -> list[Mark]:
    marks = []
    for row in profiles.itertuples():
        is_notable = abs(row.difference) >= _NOTABLE
        if pd.isna(row.level):
            brief = (
                f"{'high' if row.difference > 0 else 'low'} {row.column}" if is_notable else None
            )
            marks.append(Mark(row.column, amount(row.inside), amount(row.overall), brief))
        elif row.difference > 0:
            name = f"{row.column}: {row.level}"
            brief = name if is_notable else None
            marks.append(Mark(name, percent(row.inside), percent(row.overall), brief))
    return marks


def _examples(rows: pd.DataFrame, texts: dict[str, str], terms: list[str]) -> list[Example]:
    return [
        Example(name, _excerpt(texts.get(name, ""), terms), None if pd.isna(other) else other)
        for name, other in zip(rows["node"], rows["leans_to"], strict=True)
    ]


def _excerpt(text: str, terms: list[str]) -> str:
    """The text's opening; or, if that is only headers and greetings, its first use of a term."""
    line = " ".join(text.split())
    use = terms and re.search(rf"\b(?:{'|'.join(map(re.escape, terms))})\b", line, re.I)
    if use and use.end() > _EXCERPT - _LEAD_IN and len(line) > _EXCERPT:
        start = min(use.start() - _LEAD_IN, len(line) - _EXCERPT + 2)
        line = "…\u00a0" + line[max(line.find(" ", start, use.start()) + 1, start) :]
    if len(line) <= _EXCERPT:
        return line
    end = line.rfind(" ", _EXCERPT - 30, _EXCERPT)  # Some scripts have no spaces.
    return line[: end if end > 0 else _EXCERPT] + "\u00a0…"
