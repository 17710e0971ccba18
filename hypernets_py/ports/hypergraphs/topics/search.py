"""Compare topic models with different numbers of topics."""

from collections.abc import Iterable

import pandas as pd

from ....analysis.calls import Call
from ....analysis.declaration import Analysis, Command, declare
from ....analysis.outcome import Choice, Figure, Outcome
from ....analysis.tables import Columns
from ....errors import BadInput
from ....runtime.checks import number, whole, wholes
from ..structure import Hypergraph
from .bag import DOCUMENTS, as_bag
from .fit import hg_topics
from .quality import counts_to_judge_by, hg_topic_quality
from .starts import Settings, Starts, checked

_SCORES = ["coherence", "exclusivity"]


def hg_topic_search(
    hg: Hypergraph,
    k: Iterable[int],
    nstart: int = 1,
    n: int = 10,
    frexw: float = 0.7,
    max_iter: int = 1000,
    tol: float = 1e-5,
    seed: int = 1,
    parallel: bool = False,
    n_cores: int | None = None,
    *,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Fit a topic model for each `k`, and score its coherence and exclusivity.

    More topics tend to be more exclusive and less coherent, so no one `k` is best. Choose among
    those on the frontier, by reading their topics.

    Parameters
    ----------
    hg : Hypergraph
        A bag of words with documents as nodes.
    k : two or more int
        The numbers of topics to try.
    nstart : int
        Random starts for each. The agreement needs at least two.
    n : int
        How many top words of a topic are scored and compared.
    frexw : float
        As in `hg_topic_quality`.
    max_iter, tol, seed, parallel, n_cores, n_jobs, progress
        As in `hg_topics`.

    Returns
    -------
    pandas.DataFrame
        ``k, coherence, exclusivity, divergence, agreement, converged, frontier``, by ascending
        k. Scores are means over the topics. No row beats one on the frontier on both of them.

    Examples
    --------
    >>> import hypernets_py as hn
    >>> hg = hn.text_hypergraph(hn.demo_corpus(), "text", stop_words=hn.stop_words_en())
    >>> hg_topic_search(hg, k=[3, 2])[["k", "converged"]]
       k  converged
    0  2       True
    1  3       True
    """
    ks = sorted(wholes("k", k, 2, min(counts_to_judge_by(hg).shape) - 1))
    if len(ks) < 2 or len(set(ks)) < len(ks):
        raise BadInput(
            "`k` must be two or more distinct numbers of topics. For one, use hg_topics."
        )
    frexw = number("frexw", frexw, 0, 1, "()")
    settings = checked(Settings(nstart, max_iter, tol, whole("n", n), seed), parallel, n_cores)
    starts = Starts(as_bag(hg), ks, settings)
    starts.run(n_jobs, progress)

    rows = []
    for size in ks:
        model = starts.model(size, Call(hg_topics, hg, {"k": size, **settings._asdict()}))
        quality = hg_topic_quality(hg, topics=model, n=n, frexw=frexw)
        best = model.restarts[model.restarts["best"]].iloc[0]
        rows.append(
            {
                "k": size,
                **{score: quality[score].mean() for score in _SCORES},
                "divergence": best["divergence"],
                "agreement": model.agreement.mean(),
                "converged": best["converged"],
            }
        )
    table = pd.DataFrame(rows)
    scores = table[_SCORES].to_numpy()
    return table.assign(frontier=[not (scores > own).all(axis=1).any() for own in scores])


def _outcome(call: Call) -> Outcome:
    table = call.result.set_index("k")
    figures = [
        Figure(f"k = {k}", None, score, float(value))
        for score in _SCORES
        for k, value in table[score].items()
    ]
    frontier = " or ".join(map(str, table.index[table["frontier"]]))
    choice = Choice(f"k = {frontier}", "the frontier of coherence and exclusivity")
    return Outcome(call.data.nodes, {}, figures, choice)


declare(
    Analysis(
        hg_topic_search,
        DOCUMENTS,
        columns=Columns(keys=("k",)),
        outcome=_outcome,
        seed_step=lambda call: int(call.settings["nstart"]),
        command=Command(
            examples=("abstracts.csv --column text --stop-words en --min-count 3 --k 4:12",),
            keeps_strays=True,
        ),
    )
)
