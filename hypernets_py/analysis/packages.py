"""The R packages that are ported, and the names that are exported from each port.

Nothing here loads a port's functions, so it takes no time.
"""

import functools
import importlib
import re
from dataclasses import dataclass
from importlib import resources

_ROOT = __name__.partition(".")[0]


@dataclass(frozen=True)
class RPackage:
    """What a folder of ``ports`` stands for. Its ``__init__.py`` has one, called ``PACKAGE``.

    Attributes
    ----------
    names : tuple of str
        The R packages that have its functions, the preferred one first.
    stand_in : str or None
        How the files of ``r_reference`` begin that serve where none of those is installed.
    dotted : bool
        Whether R's names have a dot wherever ours have an underscore.
    view : str
        An R function of a result, which turns an object whose insides are the package's own
        affair into the list that our result's ``as_r`` gives, and leaves anything else alone.
    """

    names: tuple[str, ...]
    stand_in: str | None = None
    dotted: bool = False
    view: str = "identity"

    def r_name(self, name: str) -> str:
        """How R spells one of our names of functions or arguments."""
        name = name.removesuffix("_")  # As in `from_`.
        return name.replace("_", ".") if self.dotted else name


def package_of(module: str) -> RPackage:
    """The R package that a module of ``ports`` belongs to."""
    if not module.startswith(f"{_ROOT}.ports."):
        return RPackage(())
    package: RPackage = importlib.import_module(".".join(module.split(".")[:3])).PACKAGE
    return package


@functools.cache
def ported_names() -> dict[str, str]:
    """The module of each name in the export list that comes from ``ports``."""
    exports = resources.files(_ROOT).joinpath("__init__.pyi").read_text("utf-8")
    found = re.findall(r"^from (\.ports[\w.]+) import \(?\s*(\w+)", exports, re.MULTILINE)
    return {name: _ROOT + module for module, name in found}
