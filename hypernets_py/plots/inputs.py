"""Check the tables that the plots are given, and name and colour their clusters."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..errors import BadInput, TooLarge
from ..ports.base.coerce import as_text
from ..ports.base.collation import natural_order
from ..runtime.checks import Ints, listing
from .canvas import PALETTE
from .lettering import shortened

MOST_CLUSTERS = 200
_NUMBERED = re.compile(r"(?:Cluster )?([0-9]{1,6})")


class Clusters(NamedTuple):
    """Each row's cluster from 0 (or -1), and each cluster's name, brief name and colour."""

    codes: Ints
    names: list[str]
    brief: list[str]
    colours: list[str]


def clusters_of(labels: Any) -> Clusters:
    """Order and colour clusters. Cluster 3 has the same colour in every plot."""
    codes, distinct = pd.Series(labels).factorize()
    if not len(distinct):
        raise BadInput("There is nothing to plot: no row has a cluster.")
    check_cluster_count(len(distinct))
    texts = [str(text) for text in as_text(distinct)]
    order = natural_order(texts)
    codes, texts = np.append(np.argsort(order), -1)[codes], [texts[at] for at in order]
    numbers = [int(found[1]) for text in texts if (found := _NUMBERED.fullmatch(text))]
    if len(set(numbers)) == len(texts):
        names, brief = [f"Cluster {n}" for n in numbers], [str(n) for n in numbers]
    else:
        names = brief = [shortened(text) for text in texts]
        numbers = list(range(1, len(texts) + 1))
    return Clusters(codes, names, brief, [colour_of(number) for number in numbers])


def colour_of(cluster: int) -> str:
    """The colour of the cluster with this number, from 1."""
    return PALETTE[(cluster - 1) % len(PALETTE)]


def check_cluster_count(count: int) -> None:
    """Refuse more clusters than a picture can tell apart."""
    if count > MOST_CLUSTERS:
        raise TooLarge(f"A plot can show {MOST_CLUSTERS} clusters, not {count:,}; choose fewer.")


def has_columns(table: Any, *columns: str) -> bool:
    """Whether `table` is a DataFrame with all of these columns."""
    return isinstance(table, pd.DataFrame) and set(columns) <= set(table.columns)


def table_from(maker: str, table: Any, *columns: str) -> pd.DataFrame:
    """Return `table` if it has rows and these columns. `maker` is the call that gives one."""
    if not has_columns(table, *columns):
        is_table = isinstance(table, pd.DataFrame)
        found = f"a table of {listing(table.columns, 8)}" if is_table else type(table).__name__
        raise BadInput(f"This plot needs the result of {maker}, not {found}.")
    if table.empty:
        raise BadInput("There is nothing to plot: the table has no rows.")
    return table


def one_of(name: str, value: Any, present: Any) -> Any:
    """Return `value` if the table has it. None stands for the only value that it has."""
    present = list(dict.fromkeys(present))
    if value is None and len(present) == 1:
        return present[0]
    if np.ndim(value) or value not in present:
        given = "" if value is None else f", not {value!r}"
        raise BadInput(f"Choose `{name}` from {', '.join(map(str, present))}{given}.")
    return present[present.index(value)]
