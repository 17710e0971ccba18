"""Write the Python twin of an R script."""

import keyword
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.declaration import declaration, exported
from ..errors import BadInput, log, warn
from ..ports.base.random import RRandom
from ..r.recorder import TIMEOUT
from ..r.recording import read_journal
from ..runtime.files import FilePath, check_output, write_file
from .compare import Tolerance
from .links import part_of
from .recorded_arguments import by_our_names
from .replay import NOT_CHECKABLE, Replay, Replayed
from .twin_code import Literal, Statement, called, comment, identifier, literal, rolled_up
from .verify_result import AGREES
from .verify_script import is_script, recorded

# set.seed steps x -> 69069 x + 1 this often to reach the first word of the state.
_MULTIPLIER, _STEPS = 69069, 52
_VARIABLE = re.compile(r"[\w.]+")


def translate(
    source: FilePath,
    out: FilePath | None = None,
    *,
    pytest: bool = False,
    args: Sequence[str] = (),
    timeout: float = TIMEOUT,
) -> Path:
    """Write an R script's calls to ported functions as Python that runs without R.

    Data that R prepared by other means load from the recording. A call that cannot be translated,
    or that differs from R, gets a comment and a warning.

    Parameters
    ----------
    source : path
        A recording; or a script, which is run, and recorded in ``NAME-calls.rds`` beside `out`.
    out : path, optional
        By default, a new file that is named after `source`.
    pytest : bool
        Write a test, which fails unless each call gives R's result.
    args : sequence of str
        The script's own command-line arguments.
    timeout : float
        The seconds that the script may take.

    Returns
    -------
    pathlib.Path
        The Python file.
    """
    if out is None:
        out = Path(f"{'test_' if pytest else ''}{Path(source).stem}.py")
        if out.exists():
            raise BadInput(f"{out} exists. To write over it, name it in `out`.")
    target, path = check_output(out, [source]), Path(source).expanduser()
    if is_script(source):
        path = target.with_name(f"{target.stem}-calls.rds")
        journal = recorded(source, path, args, timeout)
    else:
        journal = read_journal(source)
    calls = Replay(journal, Tolerance(), (), chained=True).calls
    gaps = [f"The script did not reach its end. {journal.problem}"] if journal.problem else []
    gaps += dict.fromkeys(_remark(call) for call in calls if call.status != AGREES)
    if all(call.status == NOT_CHECKABLE for call in calls):
        raise BadInput(" ".join([f"{source} makes no call that can be translated.", *gaps]))
    for gap in gaps:
        warn(gap)

    twin = _Twin(calls, pytest)
    body = list(rolled_up(list(twin.statements()), set(twin.last_use)))
    lines = [comment(f"The Python twin of {journal.script or path.name}, by hypernets-py.")]
    lines += [comment(gaps[0])] if journal.problem else []
    lines += ["from pathlib import Path", "", "import hypernets_py as hn", ""]
    where = literal(Path(os.path.relpath(path.resolve(), target.resolve().parent)).as_posix())
    lines.append(f"recording = hn.Recording(Path(__file__).resolve().parent / {where})")
    if pytest:
        body = ["", "", "def test_same_as_r():", *(f"    {line}".rstrip() for line in body)]
        if gaps:  # A test that leaves out a call must not pass in silence.
            body += ["", "", "def test_every_call_is_translated_and_agrees():"]
            body.append(f"    raise AssertionError({literal(' '.join(gaps))})")
    if path != Path(source).expanduser():
        log.info("The twin's data are in %s; keep the two files together.", path)
    return write_file(target, "\n".join([*lines, *body, ""]).replace(":\n\n", ":\n"), [source])


def _remark(call: Replayed) -> str:
    what = "is not translated" if call.status == NOT_CHECKABLE else "differs from R"
    return f"{call.recorded.r_name} at {call.recorded.place} {what}: {call.detail}"


def _seed_of(stream: RRandom) -> int | None:
    """The number after whose ``set.seed`` the stream stands, if it has not been drawn from."""
    word, inverse = int(stream.random_seed[2]), pow(_MULTIPLIER, -1, 2**32)
    for _ in range(_STEPS):
        word = (word - 1) * inverse % 2**32
    seed = word - 2**32 if word > 2**31 else word
    if seed == 2**31:
        return None
    is_fresh = np.array_equal(RRandom(seed, stream.sample_kind).random_seed, stream.random_seed)
    return seed if is_fresh else None


class _Twin:
    def __init__(self, calls: list[Replayed], is_test: bool) -> None:
        self.calls, self.is_test = calls, is_test
        self.last_use: dict[str, int] = {}  # The last call that needs each variable.
        self.names: dict[tuple[str, int], str] = {}
        self.users: dict[tuple[str, int], list[tuple[Replayed, str]]] = {}
        self.state: Any = None  # Where `rng` stands.
        texts = (argument.text for call in calls for argument in call.recorded.arguments)
        own = [*filter(_VARIABLE.fullmatch, texts), *(call.recorded.target for call in calls)]
        self.own = set(map(identifier, filter(None, own)))
        for call in calls:
            for name in call.given if call.status != NOT_CHECKABLE else ():
                if key := self._key(call, name):
                    self.users.setdefault(key, []).append((call, name))

    def _key(self, call: Replayed, name: str) -> tuple[str, int] | None:
        """What an argument's variable stands for; None if it is spelled out."""
        value = call.given[name]
        if name in call.links:
            return "result", call.links[name].number
        if isinstance(value, RRandom) or declaration(value):
            return None
        is_figures = isinstance(value, list) and any(isinstance(x, float) for x in value)
        if literal(value) and (not is_figures or self._argument(call, name).text[:2] == "c("):
            return None
        return "data", id(self._argument(call, name).value)

    def _argument(self, call: Replayed, name: str) -> Any:
        analysis = exported(call.recorded.name)
        assert analysis is not None
        return by_our_names(call.recorded, analysis)[name]

    def _named(self, key: tuple[str, int], own: str, other: str, free_from: int) -> str:
        """A variable with the script's `own` name, or else with one that the script has not."""
        name, n = (wanted := identifier(own or other)), 1
        while self.last_use.get(name, 0) >= free_from or (name in self.own and (n > 1 or not own)):
            n += 1
            name = f"{wanted}_{n}"
        self.last_use[name] = max(
            (c.recorded.number for c, _ in self.users.get(key, [])), default=0
        )
        self.names[key] = name
        return name

    def statements(self) -> Iterator[Statement]:
        for call in self.calls:
            if call.status == NOT_CHECKABLE:
                yield ["\n" + comment(_remark(call))]
                continue
            for name, value in call.given.items():
                key = self._key(call, name)
                if key is not None and key not in self.names:
                    yield self._loading(call, name, key)
                elif isinstance(value, RRandom):
                    yield from self._seeding(call, value)
            yield self._calling(call)

    def _loading(self, call: Replayed, name: str, key: tuple[str, int]) -> Statement:
        text, number = self._argument(call, name).text, call.recorded.number
        variable = self._named(key, text if _VARIABLE.fullmatch(text) else "", name, number)
        about = comment(
            f"R prepared {text or name} by other means, so it comes from the recording."
        )
        start = f"\n{about}\n{variable} = recording.argument("
        return [start, Literal("call", str(number)), f", {literal(name)})"]

    def _seeding(self, call: Replayed, stream: RRandom) -> Iterator[Statement]:
        state, self.state = self.state, call.recorded.after
        if np.array_equal(state, stream.random_seed):
            return
        if (seed := _seed_of(stream)) is not None:
            sampler = ', "Rounding"' if stream.sample_kind == "Rounding" else ""
            yield ["\nrng = hn.RRandom(", Literal("seed", str(seed)), f"{sampler})"]
            return
        about = "# R drew other random numbers before this, so its state comes from the recording."
        number = Literal("call", str(call.recorded.number))
        yield [f"\n{about}\nrng = recording.generator(", number, ")"]

    def _value(self, call: Replayed, name: str) -> str | Literal:
        value = call.given[name]
        if key := self._key(call, name):
            link = call.links.get(name)
            part = part_of(self.calls[link.number - 1].result, link).code if link else ""
            return self.names[key] + part
        if isinstance(value, RRandom):
            return "rng"
        return f"hn.{value.__name__}" if callable(value) else Literal(name, str(literal(value)))

    def _calling(self, call: Replayed) -> Statement:
        made, analysis = call.recorded, exported(call.recorded.name)
        assert analysis is not None
        arguments: list[Statement] = []
        for place, name in enumerate(call.given):
            value = self._value(call, name)
            if place == 0 and analysis.kinds:
                arguments.append([value])
            elif name.isascii() and name.isidentifier() and not keyword.iskeyword(name):
                arguments.append([f"{name}=", value])
            else:
                arguments.append([f"**{{{literal(name)}: ", value, "}"])
        key = "result", made.number
        taken_as = [name for user, name in self.users.get(key, []) if not user.links[name].steps]
        variable = self._named(key, made.target, [*taken_as, made.name][0], made.number + 1)
        function: list[str | Literal] = [f"hn.{analysis.name}("]
        if self.is_test:
            number = Literal("call", str(made.number))
            function = ["recording.checked(", number, f", hn.{analysis.name})("]
        is_passed_on = taken_as and not pd.api.types.is_scalar(call.result)
        is_shown = not self.is_test and (analysis.outcome is not None or not is_passed_on)
        about = comment(made.place if call.status == AGREES else _remark(call))
        end = f"\nprint({variable})" if is_shown else ""
        return [f"\n{about}\n", *called([f"{variable} = ", *function], arguments), end]
