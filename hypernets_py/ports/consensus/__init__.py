"""R's ConsensusClusterPlus: how often items cluster together in subsamples, for each k."""

from ...analysis.packages import RPackage

# R's list begins with the colours of its plots, and lacks the numbers that those plots show.
_VIEW = """function(x) {
  if (length(x) < 2 || !is.list(x[[2]]) || is.null(x[[2]]$consensusMatrix)) return(x)
  k <- 2:length(x)
  cells <- lapply(x[k], function(one) one$consensusMatrix[lower.tri(one$consensusMatrix)])
  area <- sapply(cells, function(m) {
    mean(cumsum(tabulate(pmax(1, ceiling(100 * m - 1e-7)), 100))) / length(m)
  })
  pac <- sapply(cells, function(m) mean(m > 0.1 & m <= 0.9))
  table <- data.frame(k, area, delta_area = c(area[1], diff(area) / head(area, -1)), pac)
  c(setNames(x[k], k), list(table = table))
}"""
PACKAGE = RPackage(("ConsensusClusterPlus",), stand_in="consensus", view=_VIEW)
