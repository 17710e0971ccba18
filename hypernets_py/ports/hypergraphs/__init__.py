"""hypernets: building, clustering and resampling hypergraphs."""

from ...analysis.packages import RPackage

_VIEW = """function(x) {
  if (!is.list(x) || is.data.frame(x) || is.null(x[["incidence"]])) return(x)
  nodes <- rownames(x$incidence)
  hyperedges <- colnames(x$incidence)
  at <- unname(Matrix::which(x$incidence != 0, arr.ind = TRUE))
  cells <- data.frame(node = nodes[at[, 1]], hyperedge = hyperedges[at[, 2]])
  cells$weight <- as.numeric(x$incidence[at])
  list(nodes = nodes, hyperedges = hyperedges, memberships = cells, sparse = isS4(x$incidence))
}"""
PACKAGE = RPackage(("hypernets",), stand_in="hypernets", view=_VIEW)
