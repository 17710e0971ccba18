"""Options from a function's signature, with their help from its docstring."""

import argparse
import inspect
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from .options import InputFile, names, number, numbers

# Arguments that several functions of one command share, so that one option serves them all.
SHARED = ("n_jobs", "progress", "collation", "tokens")
# Their values are read by the readers, whatever the signature says.
_WORD_LISTS = ("stop_words", "stopwords")
_HELP = {
    "seed": "as R's set.seed(N)",
    "sample_kind": "Rounding is the sampler of R before 3.6",
    "collation": "R's sort order: icu, C, or a locale such as da_DK",
    "n_jobs": "threads to use; the result is the same",
    **dict.fromkeys(_WORD_LISTS, "a language (en, de, ...), a file of words, or a,b,c"),
}
_DATA = re.compile(r"Any|DataFrame|Series|Mapping|_SupportsArray|ndarray|Dist\b|object")


def add_signature(
    group: argparse._ArgumentGroup,
    function: Callable[..., Any],
    leave_out: Collection[str] = (),
    renamed: Mapping[str, str] = {},
    may_require: bool = True,
) -> dict[str, str]:
    """Add an option for each argument of `function` but those to `leave_out`.

    Returns the argument that each destination stands for.
    """
    described, added = _descriptions(function), {}
    for name, parameter in inspect.signature(function).parameters.items():
        if name in leave_out or parameter.kind is parameter.VAR_KEYWORD:
            continue
        dest = renamed.get(name, name)
        flags = [f"--{dest.rstrip('_').replace('_', '-')}"]
        flags += ["--stop-words"] if dest == "stopwords" else []
        group.add_argument(
            *flags,
            dest=dest,
            required=may_require and parameter.default is parameter.empty,
            help=_help(parameter, described.get(name, "")),
            **_parsing(parameter),
        )
        added[dest] = name
    return added


def first_argument(function: Callable[..., Any]) -> str:
    """The name under which a function takes its data."""
    return next(iter(inspect.signature(function).parameters))


def _parsing(parameter: inspect.Parameter) -> dict[str, Any]:
    """How an argument is spelled, which its annotation decides."""
    annotation = str(parameter.annotation)
    if parameter.name in _WORD_LISTS:
        alone = {"nargs": "?", "const": True} if "bool" in annotation else {}
        return {"type": InputFile, "metavar": "WORDS", **alone}
    if isinstance(parameter.default, bool) or annotation == "bool | None":
        return {"action": argparse.BooleanOptionalAction}
    choices = re.findall(r"'([^']*)'", "".join(re.findall(r"Literal\[.*?\]", annotation)))
    is_several = bool(re.search("Iterable|Sequence|Collection|tuple|list", annotation))
    if _DATA.search(annotation) or (
        "str" in annotation and re.search(r"\b(int|float)\b", annotation)
    ):
        return {"type": _any_value, "metavar": "VALUE"}
    if re.search(r"\b(int|float)\b", annotation):
        return (
            {"type": numbers, "metavar": "N,N"} if is_several else {"type": number, "metavar": "N"}
        )
    metavar = "{" + ",".join(choices) + "}" if choices else "A,B" if is_several else "TEXT"
    return {"type": _one_or_several if is_several else str, "metavar": metavar}


def _one_or_several(text: str) -> str | list[str]:
    return names(text) if "," in text else text


def _any_value(text: str) -> object:
    """Numbers, a file, or else one or more names."""
    try:
        values = numbers(text)
    except argparse.ArgumentTypeError:
        is_file = Path(text).suffix and Path(text).expanduser().is_file()
        return InputFile(text) if is_file else _one_or_several(text)
    return values if len(values) > 1 else values[0]


def _descriptions(function: Callable[..., Any]) -> dict[str, str]:
    """What the docstring's list of parameters says of each."""
    listed = (inspect.getdoc(function) or "").partition("Parameters\n----------\n")[2]
    entries = re.findall(
        r"^(\S[^:\n]*)(?::.*)?\n((?: {4}.*\n)*)", listed.split("\n\n")[0] + "\n", re.M
    )
    return {name: " ".join(text.split()) for heads, text in entries for name in names(heads)}


def _help(parameter: inspect.Parameter, described: str) -> str:
    text = _HELP.get(parameter.name, described).replace("``", "").replace("`", "")
    default = parameter.default
    if isinstance(default, range):
        default = f"{default[0]}:{default[-1]}"
    elif isinstance(default, tuple):
        default = ",".join(map(str, default))
    if default is not None and default is not parameter.empty:
        text += f" (default: {getattr(default, '__name__', default)})"
    return text.strip().replace("%", "%%")
