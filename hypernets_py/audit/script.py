"""Write an R script, with its data, that reproduces a result."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from .. import __version__
from ..analysis.calls import Call
from ..analysis.declaration import analysis_of
from ..analysis.tables import WHOLE, as_table, leaves, matches
from ..errors import BadInput
from ..r.code import nearest_in_r, r_code
from ..r.literals import r_string
from ..r.rds import r_table, rds_bytes
from ..r.rscript import stand_in_files
from ..r.stages import attaching, r_source
from ..runtime.files import FilePath, check_output, write_file
from .audited_call import audited_call
from .compare import Tolerance
from .provenance import fingerprint


def r_script(
    function: Any, /, *values: Any, out: FilePath = "analysis.R", **arguments: Any
) -> list[Path]:
    """Write an R script that repeats an analysis and checks that R gets Python's result.

    Your ids and texts go into an .rds file beside the script, so they are never read as code.
    Run it with ``Rscript``, from any folder: it prints the result, and stops with an error if
    that differs. R is not needed to write it.

    Parameters
    ----------
    function, *values, **arguments
        The analysis and its arguments, as for `verify`.
    out : path
        The script, which must end in ``.R``. ``analysis.R`` comes with ``analysis-data.rds``
        and, for when the real package is missing, ``analysis-reference.R``. Only the files of an
        earlier script are written over.

    Returns
    -------
    list of Path
        The files written, the script first.

    Examples
    --------
    >>> import tempfile
    >>> import hypernets_py as hn
    >>> folder = tempfile.TemporaryDirectory()
    >>> out = Path(folder.name, "inertia.R")
    >>> files = r_script(hn.inertia_table, [[0, 1], [2, 1]], max_clusters=2, out=out)
    >>> [file.name for file in files]
    ['inertia.R', 'inertia-data.rds', 'inertia-reference.R']
    >>> folder.cleanup()
    """
    return write_script(*audited_call(function, values, arguments), out)


def write_script(
    call: Call, notes: list[str], out: FilePath, inputs: Sequence[FilePath] = ()
) -> list[Path]:
    """`r_script`, which writes over none of the files in `inputs`."""
    script = check_output(out, inputs)
    if script.suffix.lower() != ".r":
        raise BadInput(f"`out` must end in .R, not {script.name!r}.")
    data, reference = (script.with_name(script.stem + end) for end in ("-data.rds", "-reference.R"))
    template = r_source("script_template.R")
    taken = [path for path in (script, data, reference) if check_output(path, inputs).exists()]
    opening = template.partition("{")[0].encode()
    if taken and not (script.is_file() and script.read_bytes().startswith(opening)):
        raise BadInput(f"{taken[0]} is not from an earlier script and would be lost; change `out`.")
    call, changes = nearest_in_r(call)
    expected, code, analysis = list(_expected(call)), r_code(call), analysis_of(call)
    stand_in = f"beside({r_string(reference.name)})"
    text = template.format(
        analysis=analysis.name,
        version=__version__,
        digest=fingerprint(call.chain[0].data),
        notes="".join(f"\n# {note}" for note in [*notes, *changes]),
        attach_port=r_source("attach.R"),
        loading="\n".join(attaching(package, stand_in) for package in code.packages),
        data_file=r_string(data.name),
        inputs="\n".join(f"{name} <- saved$inputs${name}" for name in code.values),
        code=code,
        view=analysis.package.view,
    )
    files: dict[Path, str | bytes] = {script: text}
    files[data] = rds_bytes({"inputs": code.values, "python": expected})
    if sources := [file for package in code.packages for file in stand_in_files(package.stand_in)]:
        files[reference] = b"\n".join(map(Path.read_bytes, sources))
    for path in reversed(files):  # The script last, so that it never lacks its data.
        write_file(path, files[path], inputs)
    return list(files)


def _expected(call: Call) -> Iterator[dict[str, Any]]:
    """Each part of the result, with where R has it and how near it must come."""
    columns = analysis_of(call).columns_of(call)
    tolerance = Tolerance(columns=columns)
    for path, leaf in leaves(call.result):
        table: pd.DataFrame = as_table(leaf, path[-1] if path else WHOLE).reset_index(drop=True)
        numbers = {str(name): cells for name, cells in table.items() if cells.dtype.kind == "f"}
        yield {
            "path": path,
            "table": r_table(table),
            "allowed": {name: tolerance.of(cells) for name, cells in numbers.items()},
            "signless": [name for name in numbers if matches(columns.signless, name)],
            "optional": matches(columns.unshared, *path),
        }
