"""Find the clusters in some data and write their report."""

import os
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..analysis.calls import defaults
from ..analysis.results import Result
from ..errors import BadInput, log, warn
from ..findings.clusters import Clusters
from ..findings.find import FIRST_KS, MOST_CLUSTERS, checked_ks, find_clusters
from ..findings.inputs import Data
from ..findings.profiles import Association, association
from ..r.finding_code import finding_code, save_for_r
from ..readers.any_data import Loaded, load
from ..runtime.checks import listing, whole
from ..runtime.files import FilePath, check_output, write_file
from .assignments import (
    assignments_of,
    check_assignments_file,
    in_order_of_points,
    write_assignments,
)
from .cards import cards_of
from .dropped import losses_of
from .figures import pictures_of
from .finding import Finding, association_cautions, conclude
from .python_code import python_code, python_literal
from .templating import render_page
from .wording import counted

_RESAMPLING = ("n_boot", "fraction", "seed", "nstart", "sample_kind", "n_jobs", "progress")
_ONLY_FOR_SHOW = ("out", "assignments", "n_terms", "n_docs", "title", "n_jobs", "progress")


@dataclass(frozen=True, repr=False, eq=False)
class Report(Result):
    """What `report` found and wrote.

    Attributes
    ----------
    path : pathlib.Path or None
    k : int or None
        The number of clusters that hold, or None if none does.
    finding : str
        The opening paragraphs of the page.
    stability : DataFrame
        A row for each k that was tried; see `Clusters.stability`.
    clusters : DataFrame
        ``node`` and ``cluster`` for the clusters described. An unassigned row has none.
    details : Clusters
        The result of `find_clusters`, for the clusters described.
    """

    path: Path | None
    k: int | None
    finding: str
    stability: pd.DataFrame
    clusters: pd.DataFrame
    details: Clusters = field(repr=False)

    def save_for_r(self, path: FilePath) -> Path:
        """Write the .rds file that the page's R code reads."""
        return save_for_r(self.details, path)

    def __repr__(self) -> str:
        return "\n\n".join(textwrap.fill(part, 88) for part in self.finding.split("\n\n"))


def report(
    x: FilePath | Data,
    out: FilePath | None = "report.html",
    k: int | Iterable[int] | None = None,
    *,
    metadata: bool | str | Iterable[str] | None = None,
    assignments: FilePath | None = None,
    columns: Iterable[str] | None = None,
    scale: bool | None = None,
    language: str | None = None,
    type: Literal["zhou", "random_walk"] | None = None,
    n_boot: int = 50,
    fraction: float | None = None,
    seed: int = 1,
    nstart: int = 25,
    n_clusters: int | None = None,
    n_terms: int = 10,
    n_docs: int = 3,
    title: str | None = None,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **arguments: Any,
) -> Report:
    """Find the clusters that are stable and beyond chance, and write them up as one HTML file.

    The page has the finding, the plots, a card for each cluster, what was left out, the methods,
    and the Python and R code that reproduce it. See `find_clusters` for the analysis.

    Parameters
    ----------
    x : path, DataFrame, Hypergraph or Dist
        Texts, memberships, a table of numbers or mixed types, or distances.
    out : path or None
        The page to write. It may not be an input.
    k : int or sequence of int, optional
        The numbers of clusters to try. By default 2 to 12, and more while most hold.
    metadata : str or sequence of str, optional
        Columns to set the clusters against. They have no part in finding them.
    assignments : path, optional
        A .csv or .tsv file to write, with every row's cluster.
    columns : sequence of str, optional
        The columns of a table to cluster. By default all measurements and categories.
    scale : bool, optional
        Whether to standardise a table of numbers. By default the data decide.
    language : str, optional
        The language of the texts, such as de. By default it is told from their words.
    type : {"zhou", "random_walk"}, optional
        Cluster the hypergraph with this Laplacian, and not points with k-means.
    n_boot : int
        The number of subsamples.
    fraction : float, optional
        The share of the rows in each. By default half, and at most 1,500 rows.
    seed : int
    nstart : int
        The starts of each k-means fit.
    n_clusters : int, optional
        Describe all the clusters of this k, whether they hold or not.
    n_terms : int
        The terms or columns on each card.
    n_docs : int
        The typical and the borderline rows on each card. With 0 the page quotes none.
    title : str, optional
        The heading of the page.
    sample_kind : {"Rejection", "Rounding"}, optional
    n_jobs : int, optional
    progress : bool, optional
        Show a bar.
    **arguments
        For `read_table`, `find_clusters`, `text_hypergraph` or `group_hypergraph`: ``column``,
        ``id``, ``model``, ``neighbors``, ``actor``, ``group`` and so on. ``stop_words`` may also
        be a language or a file, and ``embeddings`` a file.

    Returns
    -------
    Report

    Examples
    --------
    >>> from hypernets_py import demo_corpus
    >>> report(demo_corpus(), out=None, k=range(2, 6)).k
    4
    """
    return write_report(x, {name: value for name, value in locals().items() if name != "x"})


def write_report(x: Any, given: Mapping[str, Any], name: str = "", code: str = "") -> Report:
    """`report`. The data may have a `name` for the page, and the `code` that gives them."""
    options = defaults(report) | dict(given)
    arguments = options.pop("arguments", {})
    for several in ("k", "metadata", "columns"):  # They are used twice, and may be iterators.
        if isinstance(value := options[several], Iterator):
            options[several] = list(value)
    inputs = _input_files(x, arguments)
    _check_outputs(options["out"], options["assignments"], inputs)
    n_terms, n_docs = (whole(each, options[each], 0) for each in ("n_terms", "n_docs"))
    n_clusters = options["n_clusters"]
    ks = options["k"] if n_clusters is None else _ks_with(options["k"], n_clusters)

    reading = {each: options[each] for each in ("columns", "scale", "language", "type")}
    loaded = load(x, arguments | reading, options["metadata"])
    settings = {each: options[each] for each in _RESAMPLING}
    found = find_clusters(loaded.data, ks, **settings, **loaded.arguments)
    shown = found if n_clusters is None else found.at(n_clusters)
    if set_aside := loaded.set_aside | found.set_aside:
        what = counted(len(set_aside), loaded.nouns.row)
        warn(f"Set aside {what} that cannot be analysed: {listing(set_aside, 20)}.")

    length, metadata = _associations(loaded, shown)
    finding = conclude(found, loaded.nouns, n_clusters)
    finding.cautions.extend(association_cautions(length, metadata, loaded.nouns))
    stability, rows, path = found.stability(), assignments_of(shown, set_aside), None
    if options["out"] is not None:
        if not name and (file := _file(x)) is not None:
            name, code = file.name, python_literal(file.name)
        page = render_page(
            "report.html",
            title=options["title"],
            name=name,
            is_file=_file(x) is not None,
            nouns=loaded.nouns,
            n=len(rows),
            found=found,
            shown=shown,
            finding=finding,
            stability=stability,
            cards=cards_of(shown, n_terms, n_docs),
            pictures=pictures_of(shown),
            length=length,
            metadata=metadata,
            losses=losses_of(loaded, found),
            n_set_aside=len(set_aside),
            python_code=python_code(code, _for_code(arguments, options)),
            r_code=finding_code(shown),
        )
        log.info("Wrote %s.", path := write_file(options["out"], page, inputs))
    if options["assignments"] is not None:
        log.info("Wrote %s.", write_assignments(rows, options["assignments"], inputs))
    return Report(
        path, found.k, _as_text(finding), stability, in_order_of_points(rows, shown), shown
    )


def _input_files(x: Any, arguments: Mapping[str, Any]) -> list[FilePath]:
    given = [x, arguments.get("stop_words"), arguments.get("embeddings")]
    paths = [os.fspath(path) for path in given if isinstance(path, str | os.PathLike)]
    return [*paths, *filter(None, map(str.strip, ",".join(paths).split(",")))]


def _check_outputs(
    out: FilePath | None, assignments: FilePath | None, inputs: list[FilePath]
) -> None:
    if out is not None and (
        check_output(out, inputs).suffix.lower() not in (".html", ".htm", "") or out == "-"
    ):
        raise BadInput("`out` must name an .html file. For a PDF, print that from a browser.")
    if assignments is not None:
        check_assignments_file(assignments, inputs)


def _ks_with(k: int | Iterable[int] | None, n_clusters: int) -> list[int] | None:
    """The numbers of clusters to try, which must have the one to describe."""
    n_clusters = whole("n_clusters", n_clusters, 2, MOST_CLUSTERS)
    if k is None:
        return None if n_clusters in FIRST_KS else [*FIRST_KS, n_clusters]
    if n_clusters not in (ks := checked_ks(k)):
        raise BadInput(f"Choose `n_clusters` from {listing(ks, 25)}, not {n_clusters}.")
    return ks


def _file(x: Any) -> Path | None:
    if not isinstance(x, str | os.PathLike) or x == "-":
        return None
    path = Path(os.path.abspath(Path(x).expanduser()))
    return path if path.is_file() or path.is_dir() else None  # A pipe cannot be read again.


def _for_code(arguments: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that bear on the tables, and are not at their defaults."""
    usual = defaults(report)
    changed = {
        name: value
        for name, value in options.items()
        if name not in _ONLY_FOR_SHOW and (name == "seed" or np.ndim(value) or value != usual[name])
    }
    return {name: value for name, value in sorted(arguments.items()) if value is not None} | changed


def _associations(loaded: Loaded, shown: Clusters) -> tuple[Association | None, list[Association]]:
    """The clusters against the length of the rows, and against each column of metadata."""
    if shown.table.empty:
        return None, []
    lengths, labels = shown.space.lengths, shown.point_labels
    length = None if lengths is None else association(pd.Series(lengths, name="length"), labels)
    columns = () if loaded.metadata is None else loaded.metadata.items()
    return length, [association(column, shown.space.of_rows(labels)) for _, column in columns]


def _as_text(finding: Finding) -> str:
    return "\n\n".join([finding.headline, *finding.reasons, *finding.cautions])
