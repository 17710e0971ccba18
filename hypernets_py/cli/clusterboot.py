"""Score each cluster of a numeric table by how well it survives resampling.

Each cluster gets its mean Jaccard index over the runs: 0.75 or more is stable, and below 0.6 it
should not be trusted. The options and their defaults are those of R's fpc::clusterboot.
"""

import argparse
from typing import TYPE_CHECKING

from ..analysis.calls import Call
from .inputs import add_numbers, load_numbers
from .options import add_n_jobs, add_output, add_scheduler, add_seed, given, names, number, numbers

if TYPE_CHECKING:
    import pandas as pd

    from ..ports.fpc.result import Clusterboot

EXAMPLES = (
    "measures.csv --clustermethod kmeans --k 3 --B 100 --seed 1",
    "measures.csv --clustermethod hclust --method average --k 3 --bootmethod boot,noise",
    "measures.xlsx --clustermethod dbscan --eps 0.5 --MinPts 5 --noisemethod",
    "distances.csv --distances --clustermethod pam --k 4 --what partition",
)
_METHODS = ("kmeans", "hclust", "disthclust", "pam", "clara", "dbscan")
_ARGUMENTS = (
    *("k", "krange", "scaling", "runs", "nstart", "iter_max", "algorithm", "criterion", "method"),
    *("cut", "noisecut", "metric", "stand", "scale", "eps", "MinPts"),
    *("B", "bootmethod", "multipleboot"),
    *("bscompare", "subtuning", "jittertuning", "noisetuning", "noisemethod", "dissolution"),
    *("recover", "seed", "sample_kind", "n_jobs"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the clustering").add_argument
    add(
        "--clustermethod",
        type=lambda name: name.removesuffix("CBI"),
        choices=_METHODS,
        required=True,
        help="R's names, such as kmeansCBI, work too; clara is pam, as in R's claraCBI",
    )
    add("--k", type=number, help="number of clusters, or the height for --cut level")
    add("--distances", action="store_true", help="FILE is a square table of distances")
    add(
        "--scaling",
        action=argparse.BooleanOptionalAction,
        help="standardise the columns; on by default for hclust, off for kmeans",
    )
    add("--krange", type=numbers, metavar="2:8", help="kmeans: choose k from these in each run")
    add("--criterion", choices=("ch", "asw"), help="kmeans: how --krange chooses")
    add("--runs", type=number, metavar="N", help="kmeans: calls, of which the best is kept")
    add("--nstart", type=number, metavar="N", help="kmeans: starts in each call")
    add("--iter-max", type=number, metavar="N", help="kmeans: iterations of a start")
    add("--algorithm", metavar="NAME", help="kmeans: Hartigan-Wong, Lloyd or MacQueen")
    add("--method", metavar="LINKAGE", help="hclust: average, complete, single, ward.D2, ...")
    add("--cut", choices=("number", "level"), help="hclust: what --k is")
    add("--noisecut", type=number, metavar="N", help="hclust: clusters this small are noise")
    add("--metric", choices=("euclidean", "manhattan"), help="pam: the distance")
    add("--stand", action="store_true", help="pam: standardise the columns")
    add("--scale", action="store_true", help="dbscan: standardise the columns")
    add("--eps", type=number, metavar="RADIUS", help="dbscan: size of a neighbourhood")
    add("--MinPts", type=number, metavar="N", help="dbscan: points in a core neighbourhood")

    group = parser.add_argument_group("the resampling")
    add = group.add_argument
    add("--B", type=number, metavar="N", help="number of runs of each scheme")
    add("--bootmethod", type=names, metavar="A,B", help="boot, subset, noise, jitter or bojit")
    add("--multipleboot", action="store_true", help="boot keeps repeated rows")
    add("--no-bscompare", dest="bscompare", action="store_false", help="and scores them once")
    add("--subtuning", type=number, metavar="N", help="rows in a subset")
    add("--jittertuning", type=number, metavar="SHARE", help="quantile that sets the jitter")
    add("--noisetuning", type=numbers, metavar="RATE,REACH", help="such as 0.05,4")
    add("--noisemethod", action="store_true", help="compare the noise class only with noise")
    add("--dissolution", type=number, metavar="INDEX", help="dissolved at or below this")
    add("--recover", type=number, metavar="INDEX", help="recovered above this")
    add("--what", choices=("clusters", "runs", "partition"), help="what each row is about")
    add_seed(group)
    add_n_jobs(group)
    add_scheduler(group)
    add_numbers(parser)
    add_output(parser)


def prepare(options: argparse.Namespace) -> Call:
    from ..ports.base.dist import Dist, as_dist
    from ..ports.fpc.clusterboot import clusterboot
    from ..ports.fpc.dbscan import dbscanCBI
    from ..ports.fpc.hclust import disthclustCBI, hclustCBI
    from ..ports.fpc.kmeans import kmeansCBI
    from ..ports.fpc.pam import claraCBI

    data = load_numbers(options)
    if "distances" in options:
        data = as_dist(data)
    methods = {
        "kmeans": kmeansCBI,
        "hclust": disthclustCBI if isinstance(data, Dist) else hclustCBI,
        "disthclust": disthclustCBI,
        "pam": claraCBI,
        "clara": claraCBI,
        "dbscan": dbscanCBI,
    }
    arguments = {"clustermethod": methods[options.clustermethod]} | given(options, *_ARGUMENTS)
    return Call(clusterboot, data, arguments)


def tabulate(result: "Clusterboot", call: Call, what: str = "clusters") -> "pd.DataFrame":
    import numpy as np
    import pandas as pd

    from ..ports.base.dist import Dist, row_labels

    if what == "clusters":
        return result.table
    if what == "runs":
        levels = {
            "bootmethod": result.bootmethod,
            "cluster": range(1, result.nc + 1),
            "run": range(1, result.B + 1),
        }
        table = pd.MultiIndex.from_product(list(levels.values()), names=list(levels)).to_frame(
            False
        )
        return table.assign(jaccard=np.ravel(list(result.jaccard.values())))
    labels = call.data.labels if isinstance(call.data, Dist) else row_labels(call.data)
    rows = range(1, len(result.partition) + 1) if labels is None else labels
    return pd.DataFrame({"row": rows, "cluster": result.partition})


def run(options: argparse.Namespace) -> int:
    from .output import check_destination, show_table
    from .scheduler import scheduler_of

    check_destination(options)
    call = prepare(options)
    with scheduler_of(options):
        result = call.run()
    show_table(tabulate(result, call, **given(options, "what")), options)
    return 0
