"""An R object as a plain tree, and the vectors that R saves in short forms (ALTREP)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInput
from ..ports.base.coerce import double_as_character
from ..runtime.memory import require_memory
from .r_streams import NA_INTEGER


class Node:
    """One R object.

    `type` is what R's ``typeof`` says, and decides what `values` holds:

    - logical, integer, double, complex, raw: a flat array. Logicals and integers are a masked
      array if any is NA.
    - character: a list of str, with None for NA.
    - list, expression, pairlist: a list of nodes. A pairlist's tags are its ``names``.
    - Any other type is opaque, and holds None. The slots of an S4 object are its `attributes`.

    `name` is that of a symbol, a builtin, a package's or special environment, or the function
    that a call names.
    """

    __slots__ = ("_values", "attributes", "name", "type")

    def __init__(self, type: str, values: Any = None, name: str | None = None) -> None:
        """`values` may be a function that makes them, so that unused objects cost nothing."""
        self.type, self._values, self.name = type, values, name
        self.attributes: dict[str, Node] = {}

    def __repr__(self) -> str:
        return f"<R {' '.join(filter(None, [self.type, self.name, *self.classes]))}>"

    @property
    def is_deferred(self) -> bool:
        """Whether its values are yet to be made."""
        return callable(self._values)

    @property
    def values(self) -> Any:
        if self.is_deferred:
            self._values = self._values()
        return self._values

    @property
    def classes(self) -> list[str]:
        """Its ``class`` attribute, then the S3 classes that an S4 class extends."""
        return [*(self.attribute("class") or ()), *(self.attribute(".S3Class") or ())]

    def attribute(self, name: str) -> Any:
        """The values of an attribute, or None."""
        return self.attributes[name].values if name in self.attributes else None


def masked(integers: NDArray[np.int32], dtype: type = np.int32) -> NDArray[Any]:
    """R's integers or logicals, masked if any is NA."""
    missing = integers == NA_INTEGER
    values: NDArray[Any] = integers.astype(dtype, copy=False)
    return np.ma.MaskedArray(values, missing) if missing.any() else values


def expand(form: str, package: str, state: Node) -> Any:
    """The values of a vector that the ALTREP class `form` saved as `state`."""
    if form in ("compact_intseq", "compact_realseq"):
        length, first, step = state.values
        require_memory(16 * int(length), f"a sequence of {length:,.0f} numbers", "Save less.")
        sequence = first + step * np.arange(int(length))
        return sequence.astype(np.int32 if form == "compact_intseq" else float, copy=False)
    if form == "deferred_string":
        return _as_character(*state.values)
    if package == "base" and form.startswith("wrap_"):  # A vector, and whether it is sorted.
        return state.values[0].values
    raise BadInput(
        f"it holds a vector that only R's package {package} can read ({form}); "
        "save it again with `version = 2`."
    )


def _as_character(numbers: Node, scipen: Node) -> list[str | None]:
    """The strings of ``as.character(numbers)``, under the options that held at the call."""
    if numbers.type == "integer":
        return [None if number is None else str(number) for number in numbers.values.tolist()]
    penalty, (mark,) = int(scipen.values[0]), scipen.attribute("OutDec") or ["."]
    # NA is the NaN whose low word is 1954.
    missing = np.isnan(numbers.values) & (numbers.values.view(np.uint64) & 0xFFFFFFFF == 1954)
    return [
        None if is_na else double_as_character(number, penalty).replace(".", mark)
        for number, is_na in zip(numbers.values.tolist(), missing.tolist(), strict=True)
    ]
