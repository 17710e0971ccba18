"""Find how many clusters the data support, and write it up as one HTML file.

The page opens with the finding. Then come the plots, a card for each cluster, what was left out,
the methods, and the Python and R code that reproduce it. It works offline and prints well.
"""

import argparse

from .inputs import add_hypergraph, hypergraph_arguments
from .options import add_n_jobs, add_scheduler, add_seed, given, number, numbers
from .stability import add_subsampling

EXAMPLES = (
    "abstracts.csv --column text --id doc --stop-words en --k 2:8 --out report.html",
    "abstracts.xlsx --stop-words en --k 2:12 --n-clusters 10 --title 'Ten themes'",
    "attendance.csv --actor person --group meeting",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the analysis")
    group.add_argument("--k", type=numbers, help="numbers of clusters to try; 2:8 by default")
    add_subsampling(group)
    add_seed(group)
    add_n_jobs(group)
    add_scheduler(group)
    add = parser.add_argument_group("the page").add_argument
    add("--out", metavar="FILE", help="the file to write; report.html by default")
    add("--title", metavar="TEXT", help="the heading of the page")
    add("--n-clusters", type=number, metavar="K", help="describe this k, not the best one")
    add("--n-terms", type=number, metavar="N", help="specific terms on each card")
    add("--n-docs", type=number, metavar="N", help="typical and borderline documents; 0 for none")
    add("--quiet", action="store_true", help="show no notes, only warnings")
    add_hypergraph(parser)


def run(options: argparse.Namespace) -> int:
    from ..reporting.page import report
    from .scheduler import scheduler_of

    arguments = given(options, "k", "n_boot", "fraction", "type", "nstart", "seed", "sample_kind")
    arguments |= given(options, "n_jobs", "out", "title", "n_clusters", "n_terms", "n_docs")
    with scheduler_of(options):
        print(report(options.file, **arguments, **hypergraph_arguments(options)))
    return 0
