"""The R package temis: cluster documents by their terms, and describe the clusters."""

from ...analysis.packages import RPackage

_VIEW = """function(x) {
  if (!inherits(x, "DocumentTermMatrix")) return(x)
  cells <- data.frame(doc = rownames(x)[x$i], term = colnames(x)[x$j], count = x$v)
  list(docs = rownames(x), terms = colnames(x), counts = cells[order(x$i, x$j), ])
}"""
# RcmdrPlugin.temis is a set of dialogs, with no function to call.
PACKAGE = RPackage((), stand_in="temis", view=_VIEW)
