"""See what the tool does, on 100 short texts that come with it.

Finds their clusters with no options, sets them beside the true themes, and writes a report.
"""

import argparse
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
    from ..reporting.page import write_report
    from ..runtime.files import write_file
    from .output import render

    corpus = demo_corpus()
    if "save_corpus" in options:
        write_file(options.save_corpus, render(corpus, "csv"))
    themes = corpus["theme"].unique().tolist()
    _say(
        f"Here are {len(corpus)} short, model-written texts on {', '.join(themes[:-1])} and "
        f"{themes[-1]}. Can their words alone tell how many themes there are? For each k, we "
        "cluster all the texts, then random halves of them. A cluster is stable if it comes back "
        "with a mean Jaccard index of 0.75 or more. It holds if it is also more distinct than the "
        "pieces of a single cluster would be."
    )
    given = {"out": getattr(options, "out", _OUT), "arguments": {"column": "text", "id": "doc"}}
    found = write_report(corpus, given, name="The demo corpus", code="hn.demo_corpus()")
    shown = found.stability[["k", "min_jaccard", "mean_jaccard", "n_stable", "n_holding"]]
    print(render(shown.round(3)))
    _say(
        f"{found.finding.splitlines()[0]} Here they are beside the themes, which the method never "
        "saw:"
    )
    print(render(_against_themes(found.clusters, corpus)))
    print(f"Open {found.path} for the full report. To do the same with your own texts:")
    print(f"  {PROGRAM} report FILE --column text --id doc")
    return 0


def _say(paragraph: str) -> None:
    print(textwrap.fill(paragraph, 88), end="\n\n", flush=True)


def _against_themes(clusters: "pd.DataFrame", corpus: "pd.DataFrame") -> "pd.DataFrame":
    joined = clusters.merge(corpus, left_on="node", right_on="doc")
    return (
        joined.value_counts(["cluster", "theme"]).unstack(fill_value=0).sort_index().reset_index()
    )
