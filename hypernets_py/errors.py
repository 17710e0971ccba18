"""Errors, warnings and notes. ``r_class`` holds the name of R's condition class."""

import contextlib
import inspect
import logging
import os
import warnings
from collections.abc import Iterator
from contextvars import ContextVar

# What R reports with message() is logged here at level INFO. The commands show it.
log = logging.getLogger("hypernets_py")


class HypernetsError(ValueError):
    """Base of every error that this package raises on purpose."""

    r_class = "error"


class BadInput(HypernetsError):
    """An argument or a file cannot be used as given."""

    r_class = "hypergraphs_bad_input"


class TooLarge(BadInput):
    """The input is past a stated limit, or would not fit in memory."""


class Disconnected(HypernetsError):
    """The hypergraph has more than one connected component."""

    r_class = "hypergraphs_hypergraph_disconnected"


class EmptyCorpus(HypernetsError):
    """No document has a word left."""

    r_class = "hypergraphs_empty_corpus"


class MissingEmbeddings(HypernetsError):
    """A nearest-neighbour construction has neither embeddings nor a model."""

    r_class = "hypergraphs_missing_embeddings"


class NonpositiveSimilarity(HypernetsError):
    """A neighbour's cosine similarity cannot serve as a weight."""

    r_class = "hypergraphs_nonpositive_similarity"


class NoRandomTable(HypernetsError):
    """No random table with the given margins was found."""

    r_class = "hypergraphs_no_converge"


class RNotFound(HypernetsError):
    """R or an R package was needed and is not installed."""


class HypernetsWarning(UserWarning):
    """Base of every warning that this package gives."""

    r_class = "simpleWarning"


class DroppedDocuments(HypernetsWarning):
    """Documents with no word left were dropped, or the labels of dropped nodes were left out."""

    r_class = "hypergraphs_dropped_documents"


class DroppedRows(HypernetsWarning):
    """Memberships that lack a name or a weight were dropped."""

    r_class = "hypergraphs_dropped_rows"


class RenamedColumn(HypernetsWarning):
    """A column of metadata had the name of a generated one."""

    r_class = "hypergraphs_renamed_column"


class DisconnectedRuns(HypernetsWarning):
    """Some subsamples were disconnected and were not scored."""

    r_class = "hypergraphs_hypergraph_disconnected"


class MissingLabels(HypernetsWarning):
    """Rows without a label were left out."""

    r_class = "hypergraphs_missing_labels"


class NotConverged(HypernetsWarning):
    """An iteration stopped at its limit."""

    r_class = "hypergraphs_no_converge"


class ArbitraryResult(HypernetsWarning):
    """R's own answer hangs on rounding here. Ours is repeatable, but may be another one."""


class TiedSpectrum(ArbitraryResult):
    """Eigenvalues k and k + 1 tie, so the partition into k clusters is arbitrary."""

    r_class = "hypergraphs_tied_spectrum"


class ConstantTopics(HypernetsWarning):
    """A topic has the same share in every document, and so no correlation."""

    r_class = "hypergraphs_constant_topics"


class ConfigurationCollapse(HypernetsWarning):
    """The configuration model lost memberships, because repeats merged."""

    r_class = "hypergraphs_configuration_collapse"


class UndefinedStatistic(HypernetsWarning):
    """A statistic has no value for this hypergraph."""

    r_class = "hypergraphs_undefined_statistic"


_withheld: ContextVar[list[HypernetsWarning] | None] = ContextVar("withheld", default=None)
log.addFilter(lambda record: record.levelno > logging.INFO or _withheld.get() is None)


@contextlib.contextmanager
def withheld() -> Iterator[list[HypernetsWarning]]:
    """Collect this thread's warnings instead of giving them, and drop its notes."""
    collected: list[HypernetsWarning] = []
    token = _withheld.set(collected)
    try:
        yield collected
    finally:
        _withheld.reset(token)


def warn(message: str, category: type[HypernetsWarning] = HypernetsWarning) -> None:
    """Give a warning that points at the first caller outside this package."""
    if (collected := _withheld.get()) is not None:
        collected.append(category(message))
        return
    package = os.path.dirname(__file__) + os.sep
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
