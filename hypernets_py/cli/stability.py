"""Score each number of clusters by how well it survives subsampling.

Each cluster gets its mean Jaccard index over the subsamples: 0.75 or more is stable, and 0.5 or
less is dissolved. The options and their defaults are those of hg_stability and text_hypergraph.
"""

import argparse
from typing import TYPE_CHECKING

from ..analysis.calls import Call
from .inputs import add_hypergraph, hypergraph_call
from .options import add_n_jobs, add_output, add_scheduler, add_seed, given, number, numbers

if TYPE_CHECKING:
    import pandas as pd

EXAMPLES = (
    "abstracts.csv --column text --id doc --stop-words en --k 2:8",
    "abstracts.xlsx --stop-words en --min-count 3 --k 4 --what clusters",
    "attendance.csv --actor person --group meeting --k 2,4,6 --format csv",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the analysis")
    add = group.add_argument
    add("--k", type=numbers, required=True, help="numbers of clusters: 2:8 or 2,4,6")
    add("--what", choices=("k", "clusters", "runs", "nodes"), help="what each row is about")
    add_subsampling(group)
    add("--resample", choices=("subset", "seeds"), help="vary the nodes, or only the seed")
    add("--seeds", type=numbers, metavar="A,B", help="the two seeds of --resample seeds")
    add_seed(group)
    add_n_jobs(group)
    add_scheduler(group)
    add_hypergraph(parser)
    add_output(parser)


def add_subsampling(group: argparse._ArgumentGroup) -> None:
    """The options that ``report`` has too."""
    add = group.add_argument
    add("--n-boot", type=number, metavar="N", help="number of subsamples")
    add("--fraction", type=number, metavar="SHARE", help="share of the nodes in a subsample")
    add("--type", choices=("zhou", "random_walk"), help="the Laplacian")
    add("--nstart", type=number, metavar="N", help="starts of k-means")


def prepare(options: argparse.Namespace) -> Call:
    from ..ports.hypergraphs.stability import hg_stability

    arguments = given(options, "k", "what", "n_boot", "fraction", "type", "nstart", "resample")
    arguments |= given(options, "seeds", "seed", "sample_kind", "n_jobs")
    return hypergraph_call(hg_stability, options, arguments)


def tabulate(result: "pd.DataFrame", call: Call) -> "pd.DataFrame":
    from ..readers.connected import with_set_aside

    return with_set_aside(result, call.set_aside)
