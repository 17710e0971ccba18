"""The stages from a table to a spectrum, as R's public functions show them.

Each takes `fit`, a call of `hg_cluster` with the settings of the analysis.
"""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...analysis.tables import Columns, Stage, keyed, numbered
from ...runtime.blas import single_threaded_blas
from ..base.kinds import repeats
from .laplacian import checked_similarity, hg_laplacian
from .spectral import count_repeats
from .spectrum import smallest
from .structure import Hypergraph
from .tables import hg_get

# R's hg_laplacian makes several dense matrices, of 128 MB each at this size.
MOST_NODES_FOR_THE_MATRIX = 4_000
# R's iterative eigensolver stops at 1e-6, so it can turn the vectors of such a pair by 1%.
NEAR_TIE = 1e-4
PARTITIONS_CAUSE = (
    "The spectrum agrees, so the fit ended elsewhere: two starts are equally good to the last "
    "bit, an eigenvalue is tied, or R's hg_cluster draws its starts in another way."
)
_SPECTRAL_COLUMNS = r"dim\d+|value|gap|eigengap|pi|diagonal|row_product"


def spectral_columns(hg: Hypergraph, columns: Columns) -> Columns:
    """`columns`, for a result with a spectrum, which R finds by iteration under sparse storage."""
    iterative = _SPECTRAL_COLUMNS if getattr(hg, "sparse", False) else ""
    return dataclasses.replace(columns, iterative=iterative, unit_scale=_SPECTRAL_COLUMNS)


def up_to_spectrum(fit: Call) -> Iterator[Stage]:
    """Tokens, node order, incidence, Laplacian and the first k + 1 eigenvalues."""
    quickest = fit.changed(k=2, nstart=1, what="embedding", algorithm="spectral")
    yield from _construction(fit.data, quickest)
    yield _laplacian(fit, quickest)
    spectrum = fit.changed(what="eigenvalues", n=fit.arguments["k"] + 1, algorithm="spectral")
    yield Stage(
        "spectrum",
        {"eigenvalues": keyed(spectrum.result, "index")[["value"]]},
        {"eigenvalues": spectrum},
        "R's iterative eigensolver, which it uses under sparse storage, can miss a copy of a "
        "repeated eigenvalue. Build the hypergraph with `sparse=False` to rule that out.",
    )


def spectral_cautions(fit: Call, ks: Sequence[int]) -> Iterator[str]:
    """Near-tied eigenvalues and repeated nodes, for any call with a `type` of Laplacian."""
    hg, settings = fit.data, fit.settings
    similarity = checked_similarity(hg, settings["type"], settings.get("edge_weights"))
    with single_threaded_blas():
        spectrum = smallest(similarity, max(ks), and_next=True)
    gaps = np.diff(spectrum.values)
    for k in ks:
        if gaps[k - 1] < NEAR_TIE:
            yield (
                f"Eigenvalues {k} and {k + 1} are tied or nearly so (gap {gaps[k - 1]:.1e}), which "
                f"leaves the partition into {k} clusters to rounding."
            )
    noun = "documents" if hg.text is not None and hg.text.node_kind == "doc" else "nodes"
    yield from repeats(count_repeats(similarity, spectrum), len(hg.nodes), noun)


def _construction(hg: Hypergraph, any_fit: Call) -> Iterator[Stage]:
    if hg.text is not None and hg.text.construction != "knn":
        yield Stage(
            "tokens and vocabulary",
            {
                "vocabulary": keyed(hg.text.vocabulary, "word"),
                "documents": keyed(hg.text.documents[["doc", "n_tokens", "n_types"]], "doc"),
            },
            {what: Call(hg_get, hg, {"what": what}) for what in ("vocabulary", "documents")},
            "R splits or filters the words differently. Its letters and lower case follow the "
            "system's locale and Unicode version; look at the characters of this word or text.",
            ordered=False,
        )
    yield Stage(
        "node order",
        {"nodes": pd.DataFrame(index=hg.nodes.rename("node"))},
        {"nodes": any_fit},
        "R sorts the names differently. hypergraphs sorts by code point, and hypernets by a locale "
        "that depends on how R was built. Try `collation`: the order decides what a seed draws.",
    )
    cells = Call(hg_get, hg, {"what": "memberships" if hg.text is None else "weights"})
    yield Stage(
        "incidence",
        {cells.arguments["what"]: keyed(cells.result, "doc", "edge", "word", "node", "hyperedge")},
        {cells.arguments["what"]: cells},
        "R forms or weighs the hyperedges differently. Between equally near neighbours, rounding "
        "chooses.",
        ordered=False,
    )


def _laplacian(fit: Call, embedding: Call) -> Stage:
    """Its cells are too many to fetch, so each row is compared through its diagonal cell and its
    product with a fixed vector, which a change in any cell moves."""
    call = Call(
        hg_laplacian, fit.data, {name: fit.settings[name] for name in ("type", "edge_weights")}
    )
    laplacian = call.result
    rows = pd.DataFrame({"pi": laplacian.pi}).rename_axis("node")
    cause = "R weighs the hyperedges or the walk differently: see `type` and `edge_weights`."
    if len(rows) > MOST_NODES_FOR_THE_MATRIX:
        name = "stationary distribution"
        note = (
            f"Past {MOST_NODES_FOR_THE_MATRIX:,} nodes R is not asked for the Laplacian's cells; "
            "its stationary distribution and spectrum are compared."
        )
        return Stage("Laplacian", {name: rows}, {name: embedding}, cause, note=note)
    rows["diagonal"] = np.diagonal(laplacian.matrix)
    rows["row_product"] = laplacian.operator @ (2 + np.sin(np.arange(1, len(rows) + 1)))
    in_r = {
        "rows": """data.frame(
              node = rownames(L), pi = attr(L, "pi"), diagonal = diag(as.matrix(L)),
              row_product = as.vector(L %*% (2 + sin(seq_len(nrow(L)))))
            )""",
        "edge weights": """weight <- attr(L, "edge_weights")
            data.frame(hyperedge = seq_along(weight), weight)""",
    }
    ours = {
        "rows": rows,
        "edge weights": numbered("hyperedge", weight=laplacian.edge_weights.array),
    }
    return Stage("Laplacian", ours, in_r, cause, variables={"L": call})
