"""Calls to hypergraphs in R, written so that they suit both r_reference and the real package."""

import pytest

_DESCRIBE = """list(
  nodes = rownames(hg$incidence), hyperedges = colnames(hg$incidence),
  sparse = !is.matrix(hg$incidence), n_nodes = hg$n_nodes, n_hyperedges = hg$n_hyperedges,
  tables = sapply(tables, function(what) hg_get(hg, what = what), simplify = FALSE)
)"""
_LAPLACIAN = """L <- do.call(hg_laplacian, c(list(hg), arguments))
list(
  nodes = rownames(L), laplacian = unname(as.matrix(L)),
  pi = unname(attr(L, "pi")), edge_weights = unname(attr(L, "edge_weights"))
)"""


def use_order(r, collation):
    """Make R sort as this `collation` does. Only r_reference can sort as both releases do."""
    if collation != "C" and "package:hypergraphs" in r.run("search()"):
        pytest.skip("The real hypergraphs sorts by code point only.")
    r.run(
        "icuSetCollate(locale = locale); options(r_reference.order = order); NULL",
        locale="root" if collation in ("C", "icu") else collation,
        order="code point" if collation == "C" else "locale",
    )


def replace(r, function, arguments):
    """Make the result of a function on `hg` the new `hg`."""
    r.run("hg <<- do.call(verb, c(list(hg), arguments)); NULL", verb=function, arguments=arguments)


def construct(r, constructor, data, arguments):
    """Build a hypergraph, which R then keeps as `hg`. Return its `sparse` flag."""
    code = """
    if (constructor == "knn_hypergraph") data <- as.matrix(data)
    if (!is.null(arguments$embeddings)) arguments$embeddings <- as.matrix(arguments$embeddings)
    hg <<- do.call(constructor, c(list(data), arguments))
    !is.matrix(hg$incidence)"""
    return r.run(code, constructor=constructor, data=data, arguments=arguments).item()


def describe(r, tables):
    """The names, the storage and some `hg_get` tables of `hg`."""
    parts = r.run(_DESCRIBE, tables=list(tables))
    return parts | {name: parts[name].item() for name in ("sparse", "n_nodes", "n_hyperedges")}


def apply(r, function, arguments):
    """Call a function on `hg`."""
    code = _LAPLACIAN if function == "hg_laplacian" else "do.call(verb, c(list(hg), arguments))"
    return r.run(code, verb=function, arguments=arguments)


def warned(r):
    """The package's own warning classes from the last call."""
    classes = {name for warning in r.warnings for name in warning.classes}
    return {name for name in classes if name.startswith("hypergraphs_")}


def rearranged(r, function, arguments, times=300):
    """R's results on `hg` with its hyperedges in other orders, which changes only rounding."""
    code = """
    cells <- hg_get(hg, what = "memberships")
    if (identical(arguments$edge_weights, "idf")) {
      arguments$edge_weights <- hg_get(hg, what = "vocabulary")$idf
    }
    set.seed(attempt)
    places <- sample(ncol(hg$incidence))
    cells$hyperedge <- sprintf("%07d", match(cells$hyperedge, colnames(hg$incidence)[places]))
    if (length(arguments$edge_weights) > 1) arguments$edge_weights <- arguments$edge_weights[places]
    sparse <- attempt %% 2 == 0
    same <- group_hypergraph(cells, "node", "hyperedge", "weight", sparse = sparse)
    do.call(verb, c(list(same), arguments))"""
    for attempt in range(times):
        yield r.run(code, verb=function, arguments=arguments, attempt=attempt)
