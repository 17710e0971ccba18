"""hypergraphs, once called hypernets: building, clustering and resampling hypergraphs."""

from ...analysis.packages import RPackage

_VIEW = """function(x) {
  if (!is.list(x) || is.data.frame(x)) return(x)
  if (is.null(x[["incidence"]])) {
    if (is.null(x[["n_words"]])) return(x)
    tables <- c("topics", "shares", "words", "documents", "restarts")
    tables <- sapply(tables, function(what) hg_get(x, what = what), simplify = FALSE)
    return(c(list(n_documents = x$n_documents, n_words = x$n_words), tables))
  }
  nodes <- rownames(x$incidence)
  hyperedges <- colnames(x$incidence)
  at <- unname(Matrix::which(x$incidence != 0, arr.ind = TRUE))
  cells <- data.frame(node = nodes[at[, 1]], hyperedge = hyperedges[at[, 2]])
  cells$weight <- as.numeric(x$incidence[at])
  list(nodes = nodes, hyperedges = hyperedges, memberships = cells, sparse = isS4(x$incidence))
}"""
PACKAGE = RPackage(("hypergraphs", "hypernets"), stand_in="hypergraphs", view=_VIEW)
