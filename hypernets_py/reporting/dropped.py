"""What was in the input and is not in the analysis."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..ports.base.tokens import word_counts
from ..ports.hypergraphs.groups import group_hypergraph
from ..ports.hypergraphs.vocabulary import split_words
from ..readers.connected import NO_WORDS, STRAY
from .finding import counted, joined
from .source import Source

_MOST_NAMED, _MOST_WORDS = 200, 12
_REASONS = {
    NO_WORDS: "with no word left to analyse",
    STRAY: "with no link to the rest, which the method needs",
}


class Loss(NamedTuple):
    """Something that was left out, why, and the names of the first few."""

    what: str
    why: str
    names: list[str]
    n_unnamed: int = 0


def losses_of(source: Source) -> list[Loss]:
    """The nodes, rows and words that were left out."""
    return [*_nodes(source), *_rows(source), *_words(source)]


def _nodes(source: Source) -> Iterator[Loss]:
    for reason, why in _REASONS.items():
        if names := [name for name, own in source.set_aside.items() if own == reason]:
            what = counted(len(names), "document" if reason == NO_WORDS else source.nouns.node)
            yield Loss(what, why, names[:_MOST_NAMED], len(names[_MOST_NAMED:]))
    if source.recipe is not source.hg.recipe:
        yield Loss("Part of the hypergraph", "by hg_subset, before this analysis", [])


def _rows(source: Source) -> Iterator[Loss]:
    if (call := source.recipe) is not None and call.function is group_hypergraph:
        named = [call.arguments[role] for role in ("actor", "group", "weight", "from_", "to")]
        cells = call.data.loc[:, call.data.columns.isin(named)]
        if count := cells.isna().any(axis=1).sum():
            yield Loss(counted(count, "row"), "with an empty cell where a name or weight goes", [])


def _words(source: Source) -> Iterator[Loss]:
    call, corpus, text = source.recipe, source.corpus, source.hg.text
    if call is None or corpus is None or text is None or text.construction == "knn":
        return
    options = call.arguments
    tokens = split_words(corpus.texts, options["lowercase"])[0]
    words, counts = np.array(tokens.words, dtype=object), word_counts(tokens)
    # Stray words are taken out through the stop list, and have been named already.
    accounted = set(text.vocabulary["word"].tolist())
    accounted |= set(source.set_aside) if text.node_kind == "word" else set()
    stop_words = set(options["stop_words"] or ())
    is_out = np.array([word not in accounted for word in tokens.words])
    is_stop = np.array([word in stop_words for word in tokens.words])

    rules = [
        rule
        for rule, applies in (
            (f"shorter than {options['min_chars']} letters", options["min_chars"] > 1),
            (f"used fewer than {options['min_count']} times", options["min_count"] > 1),
            (f"beyond the {options['max_words']:,} most used", options["max_words"] < np.inf),
            (f"not needed to cover {100 * options['coverage']:g}%", options["coverage"] < 1),
            ("cut by hg_subset", call is not source.hg.recipe),
        )
        if applies
    ]
    for chosen, reasons in ((is_out & is_stop, ["on the stop list"]), (is_out & ~is_stop, rules)):
        if chosen.any():
            share = counts[chosen].sum() / counts.sum()
            amount = "under 0.1%" if share < 0.001 else f"{share:.1%}"
            ranked = words[chosen][np.argsort(-counts[chosen], kind="stable")].tolist()
            why = f"{joined(reasons, 'or')} ({amount} of the running text)"
            what = counted(len(ranked), "word")
            yield Loss(what, why, ranked[:_MOST_WORDS], len(ranked[_MOST_WORDS:]))
