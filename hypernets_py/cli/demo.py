"""See what the tool does, on 100 short texts that come with it.

Shows the stability of 2 to 8 clusters, and what the most stable ones are about.
"""

import argparse
import textwrap
from typing import TYPE_CHECKING

from .messages import PROGRAM

if TYPE_CHECKING:
    import pandas as pd

EXAMPLES = ("", "--save-corpus demo.csv")
_K = range(2, 9)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--save-corpus", metavar="FILE", help="also write the texts as CSV, to try other commands"
    )


def run(options: argparse.Namespace) -> int:
    from ..hypergraph.cluster import hg_cluster
    from ..hypergraph.stability import hg_stability
    from ..hypergraph.stop_words import stop_words_en
    from ..hypergraph.text import text_hypergraph
    from ..readers.demo import demo_corpus
    from ..runtime.files import write_file
    from .output import render

    corpus = demo_corpus()
    if "save_corpus" in options:
        write_file(options.save_corpus, render(corpus, "csv"))
    themes = corpus["theme"].unique().tolist()
    _say(
        f"Here are {len(corpus)} short, model-written texts on {', '.join(themes[:-1])} and "
        f"{themes[-1]}. Can their words alone tell how many themes there are? For each k, we "
        "cluster all the texts, then random halves of them, and score how well each cluster "
        "comes back: a Jaccard index of 0.75 or more is stable, and 0.5 or less is dissolved."
    )
    hg = text_hypergraph(corpus, column="text", id="doc", stop_words=stop_words_en())
    table = hg_stability(hg, k=_K)
    print(render(table))

    ranked = list(table.sort_values("min_jaccard").itertuples())
    worst, best = ranked[0], ranked[-1]
    _say(
        f"k = {best.k} holds up best, with {best.n_stable} of {best.k} clusters stable and the "
        f"weakest at {best.min_jaccard:.3f}. k = {worst.k} holds up worst, with {worst.n_stable} "
        f"of {worst.k} stable and the weakest at {worst.min_jaccard:.3f}. Here are the {best.k} "
        "clusters beside the themes, which the method never saw:"
    )
    print(render(_against_themes(hg_cluster(hg, k=best.k, seed=1), corpus)))
    print("To do the same with your own texts:")
    print(f"  {PROGRAM} stability FILE --column text --id doc --stop-words en --k 2:8")
    return 0


def _say(paragraph: str) -> None:
    print(textwrap.fill(paragraph, 88), end="\n\n", flush=True)


def _against_themes(clusters: "pd.DataFrame", corpus: "pd.DataFrame") -> "pd.DataFrame":
    joined = clusters.merge(corpus, left_on="node", right_on="doc")
    return (
        joined.value_counts(["cluster", "theme"]).unstack(fill_value=0).sort_index().reset_index()
    )
