"""Choose and load an object from an .rds or .RData file. No R is needed."""

import contextlib
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from ..errors import BadInput, HypernetsError, TooLarge, log, withheld
from ..runtime.checks import as_list, choice, listing
from .r_classes import OPAQUE, convert, kind_of
from .r_nodes import Node
from .r_parser import MALFORMED, WORKSPACE, parse
from .r_sparse import is_sparse, sparse_frame
from .source import Source, read_bytes, reading

KINDS = (
    "data.frame",
    "matrix",
    "dgCMatrix",
    "DocumentTermMatrix",
    "dist",
    "hclust",
    "clusterboot",
    ".Random.seed",
)
_ONE_OBJECT = re.compile(rb"X\n\0\0\0[\2\3]|B\n[\2\3]\0\0\0|A\r?\n[23]\r?\n\d{6}\r?\n\d{6}\r?\n")


def read_r(
    source: Source,
    name: str | None = None,
    *,
    kind: str | Collection[str] | None = None,
    encoding: str | None = None,
) -> Any:
    """Load an object that R saved with ``saveRDS``, ``save`` or ``save.image``.

    A data frame, or a matrix with names, becomes a DataFrame, and a ``dgCMatrix`` a sparse one.
    quanteda's ``dfm`` and tm's matrices of counts become a `DocumentTermMatrix`.
    ``dist``, ``hclust`` and ``clusterboot`` objects become this package's own results, and
    ``.Random.seed`` an `RRandom` that continues R's stream. Other vectors become arrays, or
    Series if they have names, and other lists become lists or dicts. No R code is ever run.

    Parameters
    ----------
    source : path or file
        An .rds or .RData file, or ``"-"`` for standard input.
    name : str, optional
        The object to load from a workspace. Needed only if more than one fits.
    kind : str or sequence of str, optional
        What fits: ``"data.frame"``, ``"matrix"``, ``"dgCMatrix"`` (any sparse matrix),
        ``"DocumentTermMatrix"`` (a ``dfm`` too), ``"dist"``, ``"hclust"``, ``"clusterboot"`` or
        ``".Random.seed"``. By default, any of these but the last.
    encoding : str, optional
        The encoding of strings that are not valid in the one that R recorded.

    Examples
    --------
    >>> import io
    >>> saved = "A 3 263427 197888 5 UTF-8 14 2 1.5 2.5 ".replace(" ", "\\n")
    >>> read_r(io.StringIO(saved))  # from saveRDS(c(1.5, 2.5), ascii = TRUE)
    array([1.5, 2.5])
    """
    kinds = None if kind is None else [choice("kind", one, KINDS) for one in as_list(kind)]
    with reading(source):
        if not is_r_data(data := read_bytes(source)):
            raise BadInput("it is not an .rds or .RData file; `read_table` reads other tables.")
        return load_object(data, name, kinds, encoding=encoding)


def is_r_data(data: bytes) -> bool:
    """Whether decompressed bytes were saved by R."""
    return bool(WORKSPACE.match(data) or _ONE_OBJECT.match(data))


def load_object(
    data: bytes,
    name: str | None,
    kinds: Collection[str] | None,
    fits: Callable[[Any], bool] | None = None,
    *,
    encoding: str | None = None,
) -> Any:
    """The object called `name`, or the only one that is of one of the `kinds` and `fits`."""
    objects = parse(data, encoding)
    with _converting():
        found = {key: kind_of(node) for key, node in objects.items()}
        if fits is not None and name is None and len(found) > 1:
            found = {key: found[key] for key in found if _fits(objects[key], fits)} or found
        if kinds and "dgCMatrix" in kinds and "DocumentTermMatrix" not in kinds:
            # A table of counts is a sparse matrix too.
            found = {key: "dgCMatrix" if is_sparse(objects[key]) else found[key] for key in found}
        chosen = _choose(found, name, kinds)
        return (sparse_frame if found[chosen] == "dgCMatrix" else convert)(objects[chosen])


@contextlib.contextmanager
def _converting() -> Iterator[None]:
    try:
        yield
    except HypernetsError:
        raise
    except RecursionError:
        raise TooLarge("its lists nest hundreds deep; save the part that you need.") from None
    # R lets any object claim any class. pandas has no zones for the years past 9999.
    except (*MALFORMED, NotImplementedError) as error:
        raise BadInput(
            f"it is damaged, or an object in it is not what its class says ({error}); "
            "check it in R and save it again."
        ) from error


def _fits(node: Node, fits: Callable[[Any], bool]) -> bool:
    """An object that is not the one wanted must neither warn nor get the file refused."""
    try:
        with withheld(), _converting():
            value = convert(node)
    except BadInput:
        return False
    return fits(value)


def _choose(found: dict[str, str], name: str | None, kinds: Collection[str] | None) -> str:
    """The name of the object to load. The one object of an .rds file is named ""."""
    contents = ", ".join(f"{key} ({kind})" if key else f"a {kind}" for key, kind in found.items())
    if name is not None and "" not in found:
        if name not in found:
            raise BadInput(f"`name` names no object: {name!r}. It holds {contents}.")
        candidates = {name: found[name]}
    else:
        candidates = found
    # The main kinds come first: a workspace is full of settings, and always has a seed.
    main = [kind for kind in kinds or KINDS[:-1] if kind in KINDS]
    others = kinds or set(found.values()) - OPAQUE
    for wanted in (main, [kind for kind in others if kind != ".Random.seed"], others):
        fitting = [key for key, kind in candidates.items() if kind in wanted]
        if len(fitting) > 1:
            raise BadInput(f"it holds {contents}. Choose among {listing(fitting, 20)} with `name`.")
        if fitting:
            if name is None and len(found) > 1:
                log.info("Using %s, of the objects %s.", fitting[0], contents)
            return fitting[0]
    needed = " or ".join(kinds) if kinds else "data"
    where = "it" if candidates is found else repr(name)
    raise BadInput(f"{where} is no {needed}; the file holds {contents or 'nothing'}.")
