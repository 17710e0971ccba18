"""Tell what kind of data a public function was given, and turn it into points."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..errors import BadInput
from ..ports.base.dist import Dist
from ..ports.base.texts import as_corpus
from ..ports.hypergraphs.structure import Hypergraph
from ..ports.hypergraphs.text import text_hypergraph
from ..ports.temis.matrix import DocumentTermMatrix
from ..runtime.blas import single_threaded_blas
from ..runtime.checks import as_pandas, column_of, flag, listing, numeric_matrix, unique_names
from .space import Space
from .table_space import CATEGORY_WEIGHTS, distance_space, is_category, row_names, table_space
from .text_space import embedding_space, hypergraph_space, text_space

Data: TypeAlias = (
    pd.DataFrame | Mapping[str, str] | ArrayLike | Hypergraph | DocumentTermMatrix | Dist
)
# The arguments of `text_hypergraph` that choose the words of a bag of documents.
WORD_ARGUMENTS = {
    *("stop_words", "min_count", "max_words", "coverage", "min_chars", "lowercase"),
    *("weight", "sparse", "collation", "tokens", "separator"),
}
_TEXT_ARGUMENTS = {"column", "id", "language", "model", "embeddings", *WORD_ARGUMENTS}
_FEWEST_DIMENSIONS = 8
_LIKE_SPREADS = 1.5


def spaces_of(
    x: Data, arguments: Mapping[str, Any], n_jobs: int | None, progress: bool | None
) -> list[Space]:
    """The ways to see `x`, best first. Only a table of unlike columns has more than one."""
    import scipy.sparse.linalg  # noqa: F401  So that its BLAS is there to be limited.

    given = {name: value for name, value in arguments.items() if value is not None}
    if unknown := sorted(given.keys() - _TEXT_ARGUMENTS - {"scale"}):
        raise BadInput(f"There is no argument {listing(unknown)}.")
    x = as_pandas(x)
    with single_threaded_blas():
        if isinstance(x, DocumentTermMatrix):
            words = {name: given.pop(name) for name in WORD_ARGUMENTS & given.keys()}
            x = text_hypergraph(x, **words)
        if isinstance(x, Hypergraph):
            _allow(given, set(), "a hypergraph")
            return [hypergraph_space(x)]
        if isinstance(x, Dist):
            _allow(given, set(), "distances")
            return [distance_space(x)]
        if "column" in given or _is_texts(x):
            _allow(given, _TEXT_ARGUMENTS, "texts")
            corpus = as_corpus(x, given.pop("column", None), given.pop("id", None))
            language, model = given.pop("language", None), given.pop("model", None)
            embeddings = given.pop("embeddings", None)
            return [text_space(corpus, language, model, embeddings, given, n_jobs, progress)]
        return _of_table(x, given)


def _of_table(x: Any, given: dict[str, Any]) -> list[Space]:
    _allow(given, {"id", "scale", "embeddings"}, "a table without a text `column`")
    if isinstance(x, Mapping | pd.Series):
        x = pd.DataFrame(x)
    if not isinstance(x, pd.DataFrame):
        values = numeric_matrix("x", x, allow_missing=True)
        x = pd.DataFrame(values, columns=[f"V{j + 1}" for j in range(values.shape[1])])
    if "id" in given:
        ids = column_of(x, given["id"], "id")
        if ids.isna().any():
            raise BadInput(f"Some rows have no {given['id']!r}; give each one an id.")
        unique_names("The ids", ids.tolist())
        x = x.drop(columns=ids.name).set_axis(pd.Index(ids.tolist()))
    x = x.set_axis(row_names(x.index, len(x)))

    if flag("embeddings", given.get("embeddings", "scale" not in given and _is_unit_rows(x))):
        return [embedding_space(x)]
    if "scale" in given:
        return [table_space(x, flag("scale", given["scale"]))]
    plain = table_space(x, scale=False)
    assert plain.table is not None
    if plain.kind == "mixed":
        has_numbers = not all(is_category(column) for _, column in plain.table.items())
        return [plain, table_space(x, True, CATEGORY_WEIGHTS[1])] if has_numbers else [plain]
    spreads = plain.table.std()
    if spreads.max() <= _LIKE_SPREADS * spreads.min():
        return [plain]
    return [table_space(x, scale=True), plain]


def _is_texts(x: Any) -> bool:
    if isinstance(x, pd.DataFrame) or getattr(x, "ndim", 1) != 1:
        return False
    values = x.values() if isinstance(x, Mapping) else x
    return hasattr(values, "__len__") and any(isinstance(value, str) for value in values)


def _is_unit_rows(table: pd.DataFrame) -> bool:
    if table.shape[1] < _FEWEST_DIMENSIONS or any(dtype.kind != "f" for dtype in table.dtypes):
        return False
    return np.allclose(np.hypot.reduce(table.to_numpy(float), axis=1), 1, atol=0.01)


def _allow(given: Mapping[str, Any], allowed: set[str], what: str) -> None:
    if misplaced := sorted(given.keys() - allowed):
        raise BadInput(f"`{misplaced[0]}` does not apply to {what}; leave it out.")
