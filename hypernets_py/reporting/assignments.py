"""Every row's cluster, as a table and as a file."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import BadInput
from ..findings.clusters import Clusters
from ..readers.formulas import guard
from ..runtime.files import FilePath, check_output, write_file

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_UNASSIGNED = "in no cluster that holds"


def assignments_of(shown: Clusters, set_aside: Mapping[str, str]) -> pd.DataFrame:
    """``node, cluster, note`` in the order of the input. `set_aside` has the rows it lacks too."""
    absent = [name for name in set_aside if name not in shown.labels.index]
    numbers = [*shown.labels.fillna(0).tolist(), *[0] * len(absent)]
    names = [*shown.labels.index, *absent]
    return pd.DataFrame(
        {
            "node": names,
            "cluster": [f"Cluster {number}" if number else None for number in numbers],
            "note": [
                None if number else set_aside.get(name, _UNASSIGNED)
                for name, number in zip(names, numbers, strict=True)
            ],
        }
    )


def in_order_of_points(assignments: pd.DataFrame, shown: Clusters) -> pd.DataFrame:
    """``node, cluster`` with documents and members sorted by name, and those set aside last."""
    places = np.full(len(assignments), np.inf)
    places[: len(shown.labels)] = np.where(shown.space.places < 0, np.inf, shown.space.places)
    order = np.argsort(places, kind="stable")
    return assignments.iloc[order][["node", "cluster"]].reset_index(drop=True)


def check_assignments_file(path: FilePath, inputs: list[FilePath]) -> None:
    """Refuse a file that cannot be written, before the work starts."""
    if check_output(path, inputs).suffix.lower() not in _DELIMITERS:
        raise BadInput("`assignments` must name a .csv or .tsv file.")


def write_assignments(assignments: pd.DataFrame, path: FilePath, inputs: list[FilePath]) -> Path:
    """Write the table so that no name runs as a formula in a spreadsheet."""
    text = assignments.assign(node=assignments["node"].map(guard)).to_csv(
        sep=_DELIMITERS[Path(path).suffix.lower()],
        index=False,
        lineterminator="\r\n",  # Some Pythons quote only the line breaks that this has.
    )
    return write_file(path, text, inputs)
