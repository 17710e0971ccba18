"""The R code that gives a finding's table of stability and its clusters again."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..findings.clusters import Clusters
from ..findings.sweep import hypergraph_of, neighbour_points
from ..ports.hypergraphs.releases import CURRENT
from ..resampling.jaccard import DISSOLVED, RECOVERED
from ..runtime.files import FilePath, write_file
from .literals import r_call, r_literal, r_string
from .rds import rds_bytes

HANDOVER = "report-data-for-r.rds"

# Each gives `fits`: for each k, the labels, and a matrix whose row means are their stability.
_FITS = {
    "kmeans": """\
fits <- lapply(ks, function(k) {{
  fit <- clusterboot(data$points, B = {n_boot}, bootmethod = "subset", subtuning = {size},
                     clustermethod = kmeansCBI, krange = k, runs = {nstart}, seed = {seed},
                     count = FALSE)
  list(labels = fit$partition, jaccard = fit$subsetresult)
}})""",
    "spectral": """\
hg <- group_hypergraph(data$cells, node = "node", hyperedge = "edge", weight = "weight",
                       sparse = {sparse})
fits <- lapply(ks, function(k) {{
  fit <- hg_cluster(hg, k, type = {type}, nstart = {nstart}, seed = {seed})
  scores <- hg_stability(hg, k, type = {type}, n_boot = {n_boot}, fraction = {fraction},
                         nstart = {nstart}, seed = {seed}, what = "clusters")
  labels <- as.integer(sub("Cluster ", "", fit$cluster))
  list(labels = labels, jaccard = cbind(scores$jaccard))
}})""",
    "neighbors": """\
n <- nrow(data$points)
rownames(data$points) <- sprintf("%09d", seq_len(n))
set.seed({seed})
draws <- replicate({n_boot}, sort(sample.int(n, {size})), simplify = FALSE)
labels_of <- function(rows, k) {{
  hg <- knn_hypergraph(data$points[rows, ], k = {neighbors}, weight = {weight})
  fit <- hg_cluster(hg, k, type = {type}, nstart = {nstart}, seed = {seed})
  as.integer(sub("Cluster ", "", fit$cluster))
}}
fits <- lapply(ks, function(k) {{
  labels <- labels_of(seq_len(n), k)
  jaccard <- sapply(draws, function(rows) tryCatch({{
    shared <- table(factor(labels[rows], 1:k), labels_of(rows, k))
    apply(shared / (outer(rowSums(shared), colSums(shared), "+") - shared), 1, max)
  }}, error = function(disconnected) rep(NA, k)))
  list(labels = labels, jaccard = jaccard)
}})""",
}
_TABLES = f"""\
means <- lapply(fits, function(fit) rowMeans(fit$jaccard, na.rm = TRUE))
stability <- data.frame(
  k = ks, mean_jaccard = sapply(means, mean), min_jaccard = sapply(means, min),
  n_stable = sapply(means, function(m) sum(m >= {RECOVERED}, na.rm = TRUE)),
  n_dissolved = sapply(means, function(m) sum(m <= {DISSOLVED}, na.rm = TRUE))
)
cluster <- rep(NA_character_, length(fits[[1]]$labels))
for (i in seq_len(nrow(chosen))) {{
  inside <- fits[[match(chosen$k[i], ks)]]$labels == chosen$label[i]
  cluster[inside & is.na(cluster)] <- paste("Cluster", chosen$cluster[i])
}}
clusters <- data.frame(node = data$node, cluster = cluster[data$point])
print(stability)"""


def finding_code(found: Clusters) -> str:
    """A script that reads `HANDOVER`, and ends with the tables ``stability`` and ``clusters``."""
    method, space = found.method, found.space
    settings = method._asdict() | {
        "size": method.subsample_size(len(space.points)),
        "fraction": method.fraction or 0.5,
        "sparse": space.hg is not None and space.hg.sparse,
    }
    chosen = found.table.set_index("cluster", drop=False).loc[found.precedence]
    columns = [f"{name} = {r_literal(chosen[name].tolist())}" for name in ("cluster", "k", "label")]
    lines = [f"library({'fpc' if method.name == 'kmeans' else CURRENT.package})"]
    if method.sample_kind != "Rejection":
        lines.append(f"RNGkind(sample.kind = {r_string(method.sample_kind)})")
    lines += [
        f"data <- readRDS({r_string(HANDOVER)})",
        f"ks <- {r_literal(list(found.splits))}",
        _FITS[method.name].format(**{name: r_literal(value) for name, value in settings.items()}),
        "# The clusters described: their numbers here, and their k and label in `fits`.",
        f"chosen <- {r_call('data.frame', columns if len(chosen) else [])}",
        _TABLES,
    ]
    return "\n".join(lines)


def save_for_r(found: Clusters, path: FilePath) -> Path:
    """Write what was clustered, bit for bit, with each row's name and point."""
    space = found.space
    data: dict[str, object] = {
        "node": np.array(space.names, object),
        "point": np.where(space.places < 0, np.nan, space.places + 1),
    }
    if found.method.name == "spectral":
        cells = hypergraph_of(space).incidence.tocoo()
        # R sorts nodes and hyperedges by name.
        node, edge = ([f"{place:09d}" for place in each.tolist()] for each in cells.coords)
        data["cells"] = pd.DataFrame({"node": node, "edge": edge, "weight": cells.data})
    else:
        is_kmeans = found.method.name == "kmeans"
        data["points"] = space.points if is_kmeans else neighbour_points(space)
    return write_file(path, rds_bytes(data))
