"""The Python and R code that give a report's table and clusters again.

R starts from the user's own file where its ``read.csv`` is sure to see the same cells. Otherwise
the Python code saves what R needs: the cleaned table, or failing that the incidence matrix.
"""

import io
import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from ..analysis.calls import Call
from ..ports.base.coerce import as_text
from ..ports.hypergraphs.cluster import hg_cluster
from ..ports.hypergraphs.groups import group_hypergraph
from ..ports.hypergraphs.stability import hg_stability
from ..ports.hypergraphs.text import text_hypergraph
from ..r.code import RCode, session_lines
from ..r.literals import r_call, r_literal, r_string
from ..readers.connected import STRAY
from ..readers.source import read_bytes
from ..readers.table import read_table
from .python_code import python_arguments, python_call, python_literal, wrapped
from .source import Source

HANDOVER = "report-data-for-r.csv"
_COLUMNS = ("column", "id", "actor", "group", "from_", "to")
_MOST_STRAYS_LISTED = 50
_QUOTED_CELL = re.compile(rb'(?<![^,\n])"(?:[^"]++|"")*+"(?![^,\r\n])')
# R keeps a byte order mark and a line of spaces, and lets a quote open in the middle of a cell.
_READ_OTHERWISE = re.compile(rb'\A\xef\xbb\xbf|\n[ \t]+(?![^\r\n])|"')
_READ_AS_TEXT = (
    'colClasses = "character"',
    'na.strings = ""',
    "check.names = FALSE",
    'encoding = "UTF-8"',
)


class Code(NamedTuple):
    """Two scripts that end by assigning ``stability`` and ``clusters``."""

    python: str
    r: str
    r_needs_python: bool


def code_of(source: Source, settings: Mapping[str, Any], k: int) -> Code:
    """The code for a study with these arguments of `hg_stability`, and for `k` clusters."""
    fitting = {name: settings[name] for name in ("type", "seed", "nstart", "sample_kind")}
    calls = {
        "stability": Call(hg_stability, source.hg, settings),
        "clusters": Call(hg_cluster, source.hg, {"k": k, **fitting}),
    }
    writer = RCode(most_spelled=math.inf)
    python, strays = _python_hypergraph(source)
    r = ["library(hypernets)", *session_lines(calls["stability"]), ""]
    r_needs_python = True
    if (recipe := source.hg.recipe) is None or not _survives_csv(recipe):
        python += _save_matrix()
        r += _read_matrix(source.hg.sparse)
    else:
        r_needs_python = strays is None or not _is_plain_csv(source, _columns(recipe))
        python += _save_table(recipe) if r_needs_python else []
        r += _read_saved_table(recipe) if r_needs_python else _read_file(source, strays or [])
        r.append(f"hg <- {writer.expression(recipe, 'data')}")
    python += [f"{name} = {python_call(call, 'hg')}" for name, call in calls.items()]
    r += [f"{name} <- {writer.expression(call, 'hg')}" for name, call in calls.items()]
    end = "\nprint(stability)"
    return Code("\n".join(python) + end, "\n".join(r) + end, r_needs_python)


def _python_hypergraph(source: Source) -> tuple[list[str], list[str] | None]:
    """The lines that make ``hg``; and the strays that they drop, if they do no more than that."""
    lines, table, recipe = ["import hypernets_py as hn", ""], source.table, source.hg.recipe
    if table is None or recipe is None:
        return [*lines, "# `hg` is the hypergraph that the report was given."], None
    if source.path is not None:
        reading = Call(read_table, None, {"as_text": True, **source.reading})
        lines.append(f"data = {python_call(reading, python_literal(source.path.name))}")
    elif source.is_demo:
        lines.append("data = hn.demo_corpus()")
    else:
        lines.append("# `data` is the table that the report was given.")
    if source.embeddings_path is not None:
        lines.insert(1, "from hypernets_py.readers.numeric import read_numbers")
        lines.append(f"embeddings = read_numbers({python_literal(source.embeddings_path.name)})")
    elif objects := [name for name in ("embeddings", "model") if name in source.building]:
        lines.append(f"# `{objects[0]}` is the one that the report was given.")

    key, columns = _key(recipe), _columns(recipe)
    strays = list(source.set_aside) if STRAY in source.set_aside.values() else []
    if set(columns) <= set(table.columns) and len(strays) <= _MOST_STRAYS_LISTED:
        kept = table if key is None else table[~table[key].isin(strays)]
        is_as_built = kept[columns].reset_index(drop=True).equals(recipe.data[columns])
        if is_as_built and "model" not in source.building:
            if len(kept) < len(table):
                lines.append(f"set_aside = {python_literal(strays)}")
                lines.append(f"data = data[~data[{python_literal(key)}].isin(set_aside)]")
            dropped = strays if len(kept) < len(table) else []
            return [*lines, f"hg = {python_call(recipe, 'data')}"], dropped
    arguments = ["data", *python_arguments(source.building)]
    return [*lines, f"hg, set_aside = {wrapped('hn.connected_hypergraph(', arguments, ')')}"], None


def _key(recipe: Call) -> Any:
    """The column that names the nodes."""
    return recipe.arguments.get("id" if recipe.function is text_hypergraph else "actor")


def _weight(recipe: Call) -> Any:
    return recipe.arguments["weight"] if recipe.function is group_hypergraph else None


def _columns(recipe: Call) -> list[Any]:
    named = [*(recipe.arguments.get(role) for role in _COLUMNS), _weight(recipe)]
    return list(dict.fromkeys(name for name in named if name is not None))


def _survives_csv(recipe: Call) -> bool:
    """Whether R can build the hypergraph from a CSV file of the recipe's table."""
    if recipe.function not in (text_hypergraph, group_hypergraph):
        return False
    columns = _columns(recipe)
    if len(columns) < 1 + (recipe.function is group_hypergraph) + (_weight(recipe) is not None):
        return False  # The texts are not in a table, or the columns were guessed.
    if recipe.arguments.get("construction") == "knn":
        return False
    for name in set(columns) - {_weight(recipe), recipe.arguments.get("column")}:
        cells = recipe.data[name].dropna()
        names = cells.astype(str).tolist()
        if as_text(cells) != names or "" in names or "\r" in "".join(names):
            return False
    return True


def _is_plain_csv(source: Source, columns: list[Any]) -> bool:
    """Whether ``read.csv`` finds in the user's file what `read_table` did."""
    if source.path is None or source.table is None or source.reading or source.path.is_dir():
        return False
    if not (name := source.path.name.lower()).endswith((".csv", ".gz")) or not name.isprintable():
        return False
    content = read_bytes(source.path)
    if _READ_OTHERWISE.search(_QUOTED_CELL.sub(b"", content)):
        return False
    try:
        plain = pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False, na_values=[""])
    except ValueError:
        return False
    return (
        len(plain.columns) > 1
        and set(columns) <= set(plain.columns)
        and all(as_text(plain[each]) == as_text(source.table[each]) for each in columns)
    )


def _read_file(source: Source, strays: list[str]) -> list[str]:
    assert source.path is not None and source.hg.recipe is not None
    lines = [f"data <- {r_call('read.csv', [r_string(source.path.name), *_READ_AS_TEXT])}"]
    if strays:
        lines.append(f"set_aside <- {r_literal(strays)}")
        lines.append(f"data <- data[!data[[{r_string(_key(source.hg.recipe))}]] %in% set_aside, ]")
    return lines


def _save_table(recipe: Call) -> list[str]:
    columns = python_literal(_columns(recipe))
    return [f'hg.recipe.data[{columns}].to_csv("{HANDOVER}")  # For R.']


def _read_saved_table(recipe: Call) -> list[str]:
    lines = [f"data <- {r_call('read.csv', [r_string(HANDOVER), *_READ_AS_TEXT])}[-1]"]
    if (weight := _weight(recipe)) is not None:
        column = f"data[[{r_string(str(weight))}]]"
        lines.append(f"{column} <- as.numeric({column})")
    return lines


def _save_matrix() -> list[str]:
    return [
        'cells = hn.hg_get(hg, "memberships")  # For R, with the nodes numbered in order.',
        'cells["node"] = hg.nodes.get_indexer(cells["node"]) + 1',
        'cells["hyperedge"] = hg.hyperedges.get_indexer(cells["hyperedge"]) + 1',
        f'cells.to_csv("{HANDOVER}", index=False)',
    ]


def _read_matrix(is_sparse: bool) -> list[str]:
    columns = ['actor = "node"', 'group = "hyperedge"', 'weight = "weight"']
    arguments = ["data", *columns, f"sparse = {r_literal(is_sparse)}"]
    return [
        f"data <- read.csv({r_string(HANDOVER)})",
        'data$node <- sprintf("%09d", data$node)  # R sorts the nodes by name.',
        f"hg <- {r_call('group_hypergraph', arguments)}",
    ]
