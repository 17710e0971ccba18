"""Show how much inertia each cut of a hierarchical tree explains.

`between` and `within` add up to the total inertia, and `explained` is the share that lies between
clusters. `helda` is the figure of helda's compute_inertia_ahc, which measures from the unweighted
mean of the centroids and can exceed the total. The columns are not scaled.
"""

import argparse
from typing import TYPE_CHECKING

from ..analysis.calls import Call
from ..errors import BadInput
from .inputs import add_numbers, load_numbers
from .options import add_output, given, number

if TYPE_CHECKING:
    import pandas as pd

EXAMPLES = (
    "measures.csv --max-clusters 10",
    "measures.xlsx --columns height,weight --method ward.D2 --format csv",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the analysis").add_argument
    add("--max-clusters", type=number, metavar="N", help="the finest cut")
    add(
        "--method",
        help="ward.D, ward.D2, single, complete, average, mcquitty, median or centroid",
    )
    add_numbers(parser)
    add_output(parser)


def prepare(options: argparse.Namespace) -> Call:
    from ..ports.base.dist import Dist
    from ..ports.helda.inertia import inertia_beside_helda

    if isinstance(data := load_numbers(options), Dist):
        raise BadInput(f"{options.file} holds distances; inertia needs the table that they are of.")
    return Call(inertia_beside_helda, data, given(options, "method", "max_clusters"))


def tabulate(result: "pd.DataFrame", call: Call) -> "pd.DataFrame":
    return result
