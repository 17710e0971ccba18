"""See what the tool does, on 100 short texts that come with it.

Shows the stability of 2 to 8 clusters, and what the most stable ones are about, and writes a
report.
"""

import argparse
import dataclasses
import textwrap
from typing import TYPE_CHECKING

from .messages import PROGRAM

if TYPE_CHECKING:
    import pandas as pd

EXAMPLES = ("", "--save-corpus demo.csv")
_OUT = "demo-report.html"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--save-corpus", metavar="FILE", help="also write the texts as CSV, to try other commands"
    )
    parser.add_argument("--out", metavar="FILE", help=f"the report; {_OUT} by default")


def run(options: argparse.Namespace) -> int:
    from ..readers.demo import demo_corpus
    from ..reporting.page import report
    from ..reporting.source import load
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
    source = load(corpus, {"column": "text", "id": "doc", "stop_words": "en"})
    found = report(dataclasses.replace(source, is_demo=True), getattr(options, "out", _OUT))
    print(render(found.stability))

    ranked = list(found.stability.sort_values("min_jaccard").itertuples())
    worst, best = ranked[0], ranked[-1]
    _say(
        f"k = {best.k} holds up best, with {best.n_stable} of {best.k} clusters stable and the "
        f"weakest at {best.min_jaccard:.3f}. k = {worst.k} holds up worst, with {worst.n_stable} "
        f"of {worst.k} stable and the weakest at {worst.min_jaccard:.3f}. Here are the {best.k} "
        "clusters beside the themes, which the method never saw:"
    )
    print(render(_against_themes(found.clusters, corpus)))
    print(f"Open {found.path} for the full report. To do the same with your own texts:")
    print(f"  {PROGRAM} report FILE --column text --id doc --stop-words en --k 2:8")
    return 0


def _say(paragraph: str) -> None:
    print(textwrap.fill(paragraph, 88), end="\n\n", flush=True)


def _against_themes(clusters: "pd.DataFrame", corpus: "pd.DataFrame") -> "pd.DataFrame":
    joined = clusters.merge(corpus, left_on="node", right_on="doc")
    return (
        joined.value_counts(["cluster", "theme"]).unstack(fill_value=0).sort_index().reset_index()
    )
