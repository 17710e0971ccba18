"""The results that R returns as lists: how they are shown, and what R has for them."""

import dataclasses
import html
from typing import Any, NamedTuple

import numpy as np
import pandas as pd


class Packed(NamedTuple):
    """A value for R, and the R expression that makes of it, as ``{0}``, what a function takes."""

    value: Any
    unpack: str = "{0}"


class Result:
    """Base of the result classes, each a ``@dataclass(frozen=True, repr=False, eq=False)``.

    A subclass with a printed form of its own overrides ``__repr__``; the notebook view follows.
    """

    def as_r(self) -> Any:
        """What R's result holds, by R's names, for comparing the two. By default, the fields."""
        return self._fields_shown()

    def for_r(self) -> Packed:
        """How R is given this as an argument."""
        return Packed(self.as_r())

    def _fields_shown(self) -> dict[str, Any]:
        fields: Any = dataclasses.fields(self)  # type: ignore[arg-type]
        return {f.name: getattr(self, f.name) for f in fields if f.repr and f.name[0] != "_"}

    def __repr__(self) -> str:
        fields = self._fields_shown()
        width = max(map(len, fields))
        lines = [f"  {name:<{width}}  {_brief(value)}" for name, value in fields.items()]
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
