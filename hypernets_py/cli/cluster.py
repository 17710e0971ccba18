"""Put each document, or each member, in one of k clusters.

The options and their defaults are those of hg_cluster and text_hypergraph. Give --seed for a
result that can be repeated, here and in R.
"""

import argparse
from typing import TYPE_CHECKING

from ..analysis.calls import Call
from .inputs import add_hypergraph, hypergraph_call
from .options import add_n_jobs, add_output, add_seed, given, number

if TYPE_CHECKING:
    import pandas as pd

EXAMPLES = (
    "abstracts.csv --column text --id doc --stop-words en --k 4 --seed 1",
    "letters/ --stop-words en --k 3 --seed 1 --out clusters.xlsx",
    "papers.csv --actor authors --separator ';' --group paper --k 5 --seed 1",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the analysis")
    add = group.add_argument
    add("--k", type=number, required=True, help="the number of clusters")
    add(
        "--what",
        choices=("clusters", "embedding", "eigenvalues", "membership"),
        help="the table to show",
    )
    add("--n", type=number, help="how many eigenvalues to show")
    add("--type", choices=("zhou", "random_walk"), help="the Laplacian")
    add("--edge-weights", choices=("idf",), help="weigh words by rarity; needs --weight tfidf")
    add("--algorithm", choices=("spectral", "symnmf"), help="symnmf gives soft memberships")
    add("--nstart", type=number, metavar="N", help="random starts")
    add("--max-iter", type=number, metavar="N", help="for symnmf: the most steps")
    add("--tol", type=number, metavar="X", help="for symnmf: the change at which to stop")
    add_seed(group)
    add_n_jobs(group)
    add_hypergraph(parser)
    add_output(parser)


def prepare(options: argparse.Namespace) -> Call:
    from ..ports.hypergraphs.cluster import hg_cluster

    arguments = given(options, "k", "what", "n", "type", "edge_weights", "algorithm", "nstart")
    arguments |= given(options, "max_iter", "tol", "seed", "sample_kind", "n_jobs")
    return hypergraph_call(hg_cluster, options, arguments)


def tabulate(result: "pd.DataFrame", call: Call) -> "pd.DataFrame":
    from ..readers.connected import with_set_aside

    return with_set_aside(result, call.set_aside)
