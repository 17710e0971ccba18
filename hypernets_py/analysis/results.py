"""How the results that R returns as lists are shown."""

import dataclasses
import html
from typing import Any

import numpy as np
import pandas as pd


class Result:
    """Base of the result classes, each a ``@dataclass(frozen=True, repr=False, eq=False)``.

    A subclass with a printed form of its own overrides ``__repr__``; the notebook view follows.
    """

    def __repr__(self) -> str:
        fields: Any = dataclasses.fields(self)  # type: ignore[arg-type]
        names = [field.name for field in fields if field.repr and field.name[0] != "_"]
        width = max(map(len, names))
        lines = [f"  {name:<{width}}  {_brief(getattr(self, name))}" for name in names]
        return "\n".join([type(self).__name__, *lines])

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def _brief(value: Any) -> str:
    """One line about a field."""
    if isinstance(value, np.ndarray | pd.DataFrame) and value.ndim > 1:
        return f"{' x '.join(map(str, value.shape))} {type(value).__name__}"
    if isinstance(value, np.ndarray | pd.Series | pd.Index | list | tuple):
        head = " ".join(_brief(item) for item in np.asarray(value[:8], dtype=object))
        return head + (f" ... ({len(value):,} values)" if len(value) > 8 else "")
    if isinstance(value, float):
        return f"{value:.7g}"
    return type(value).__name__ if isinstance(value, Result) else str(value)
