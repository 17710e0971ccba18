"""Run a stability analysis and write its report."""

import functools
import math
import os
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from .. import __version__
from ..analysis.results import Result
from ..errors import BadInput, log
from ..plots.canvas import badge
from ..plots.embedding import MOST_IN_ONE_VIEW
from ..plots.inputs import MOST_CLUSTERS, colour_of, one_of
from ..plots.stability import score_text, verdict
from ..ports.hypergraphs.spectral import cluster_names
from ..ports.hypergraphs.stability import checked_study
from ..ports.hypergraphs.structure import Hypergraph
from ..readers.connected import count_distinct, require_distinct, with_set_aside
from ..resampling.jaccard import DISSOLVED, RECOVERED
from ..runtime.checks import number, whole, wholes
from ..runtime.files import FilePath, check_output, write_file
from .cards import TERM_P, cards_of
from .dropped import losses_of
from .figures import pictures_of
from .finding import conclude, counted, evidence_of, span
from .reproduce import HANDOVER, code_of
from .source import Source, load

_LARGEST_DEFAULT_K = 8
# What HTML forbids or UTF-8 cannot hold.
_UNFIT = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True, repr=False, eq=False)
class Report(Result):
    """What `report` found and wrote.

    Attributes
    ----------
    path : pathlib.Path
    k : int or None
        The largest k at which every cluster is stable, or None if there is none.
    finding : str
        The opening paragraphs of the page.
    stability : DataFrame
        The table of `hg_stability`.
    clusters : DataFrame
        The table of `hg_cluster` for the clusters described, and then the nodes set aside.
    """

    path: Path
    k: int | None
    finding: str
    stability: pd.DataFrame
    clusters: pd.DataFrame

    def __repr__(self) -> str:
        return "\n\n".join(textwrap.fill(part, 88) for part in self.finding.split("\n\n"))


def report(
    x: FilePath | pd.DataFrame | Hypergraph | Source,
    out: FilePath = "report.html",
    k: int | Iterable[int] | None = None,
    *,
    type: str = "zhou",
    n_boot: int = 100,
    fraction: float = 0.5,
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
    """Find how many clusters the data support, and write it up as one self-contained HTML file.

    The page has the finding, the plots, a card for each cluster, what was left out, the methods,
    and the Python and R code that reproduce it. As in the commands, a few nodes of a table that
    nothing links to the rest are set aside.

    Parameters
    ----------
    x : path, DataFrame or Hypergraph
        A table of texts or memberships, a file that `read_table` reads, or a hypergraph.
    out : path
        The file to write. It may not be an input.
    k : int or sequence of int, optional
        The numbers of clusters to try. By default 2 to 8, or as many as the data allow.
    type, n_boot, fraction, seed, nstart, sample_kind, n_jobs, progress
        As in `hg_stability`.
    n_clusters : int, optional
        The k whose clusters to describe. By default the largest stable one, or else the one whose
        weakest cluster scores best.
    n_terms, n_docs : int
        The specific terms, and the typical and the borderline documents, on each card. With
        ``n_docs=0`` the page quotes no document.
    title : str, optional
    **arguments
        For `read_table`, and for `text_hypergraph` or `group_hypergraph`: ``column``, ``id``,
        ``stop_words``, ``actor``, ``group`` and so on. ``stop_words`` may also be "en" or a file,
        and `text_hypergraph`'s own ``k`` is ``neighbors``.

    Returns
    -------
    Report

    Examples
    --------
    >>> import tempfile
    >>> from hypernets_py import demo_corpus
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     report(demo_corpus(), f"{folder}/demo.html", k=range(2, 6), stop_words="en").k
    4
    """
    inputs = _input_files(x, arguments)
    if check_output(out, inputs).suffix.lower() not in (".html", ".htm", "") or out == "-":
        raise BadInput("`out` must name an .html file. For a PDF, print that from a browser.")
    n_terms, n_docs = whole("n_terms", n_terms, 0), whole("n_docs", n_docs, 0)
    source = x if isinstance(x, Source) else load(x, arguments)
    ks = _ks(source.hg, k, fraction)
    if n_clusters is not None:
        n_clusters = one_of("n_clusters", n_clusters, ks)
    settings: dict[str, Any] = {"k": ks, "type": type, "n_boot": n_boot, "fraction": fraction}
    settings |= {"seed": seed, "nstart": nstart, "sample_kind": sample_kind}
    study = checked_study(source.hg, **settings, n_jobs=n_jobs, progress=progress)
    study.warn()

    evidence = evidence_of(study)
    finding = conclude(study, evidence, source.nouns.node, n_clusters)
    cards = cards_of(source, study, finding.shown, n_terms, n_docs)
    page = _template().render(
        title=title,
        source=source,
        settings=settings,
        study=study,
        evidence=evidence,
        finding=finding,
        cards=cards,
        n_terms=n_terms,
        pictures=pictures_of(study, finding.shown, cards),
        losses=losses_of(source),
        code=code_of(source, settings, finding.shown),
    )
    path = write_file(out, _UNFIT.sub("\ufffd", page), inputs)
    log.info("Wrote %s.", path)

    names = cluster_names(finding.shown)[study.full[finding.shown].labels]
    clusters = pd.DataFrame({"node": study.nodes, "cluster": names})
    words = "\n\n".join([finding.headline, *finding.reasons, *finding.cautions])
    return Report(
        path, finding.k, words, study.table("k"), with_set_aside(clusters, source.set_aside)
    )


def _input_files(x: Any, arguments: dict[str, Any]) -> list[FilePath]:
    given = [x, arguments.get("stop_words"), arguments.get("embeddings")]
    paths = [os.fspath(path) for path in given if isinstance(path, str | os.PathLike)]
    return [*paths, *filter(None, map(str.strip, ",".join(paths).split(",")))]


def _ks(hg: Hypergraph, k: Any, fraction: float) -> list[int]:
    if k is None:
        size = math.floor(number("fraction", fraction, 0, 1, "()") * len(hg.nodes))
        k = range(2, max(2, min(_LARGEST_DEFAULT_K, size - 1, count_distinct(hg))) + 1)
    ks = sorted(set(wholes("k", k, 2, MOST_CLUSTERS)))
    require_distinct(hg, ks[-1])
    return ks


@functools.cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"score": score_text, "verdict": verdict, "counted": counted}
    environment.filters |= {"span": span, "commas": "{:,}".format, "percent": _percent}
    environment.globals |= {"colour_of": colour_of, "badge": badge, "version": __version__}
    environment.globals |= {"STABLE": RECOVERED, "DISSOLVED": DISSOLVED, "TERM_P": TERM_P}
    return environment.get_template(
        "report.html", globals={"HANDOVER": HANDOVER, "MOST_IN_ONE_VIEW": MOST_IN_ONE_VIEW}
    )


def _percent(share: float) -> str:
    """A share that is rounded to neither none nor all unless it is that."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"
