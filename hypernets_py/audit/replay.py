"""Make each call of a recording in Python, and compare it with R's."""

import copy
import inspect
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..analysis.calls import Call, defaults
from ..analysis.declaration import Analysis, analysis_of, exported, result_stage
from ..analysis.settings import SETTINGS
from ..errors import BadInput, HypernetsError, withheld
from ..ports.base.random import RRandom
from ..r.recording import Argument, Journal, RecordedCall
from ..readers.r_parser import MALFORMED
from ..readers.r_results import plain
from ..runtime.checks import listing
from .compare import Tolerance
from .links import Link, Links, is_alike, part_of
from .live import check_result
from .recorded_arguments import by_our_names, is_object, python_value
from .verify_result import AGREES, DIFFERS, StageCheck

NOT_CHECKABLE = "not checkable"


@dataclass(eq=False)
class Replayed:
    """How one recorded call went in Python."""

    recorded: RecordedCall
    reason: str = ""  # Why it cannot be checked.
    stages: list[StageCheck] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    given: dict[str, Any] = field(default_factory=dict)  # Every argument, by our names.
    links: dict[str, Link] = field(default_factory=dict)
    result: Any = None

    @property
    def status(self) -> str:
        """One of "agrees", "differs" and "not checkable"."""
        if any(stage.status == DIFFERS for stage in self.stages):
            return DIFFERS
        is_checked = self.stages and all(stage.passes for stage in self.stages)
        return AGREES if is_checked and not self.reason else NOT_CHECKABLE

    @property
    def detail(self) -> str:
        """The stage and the cause of a difference, or the reason why nothing is known."""
        if first := next((stage for stage in self.stages if stage.status == DIFFERS), None):
            return " ".join([f"First at the stage {first.name!r}.", first.detail, *self.causes])
        return self.reason


class Replay:
    """The calls of a recording, each made from R's own inputs.

    An input that only our own function can build, such as a hypergraph, is taken from the earlier
    call that agreed on it. If `chained`, so is any other for which that still gives R's result.
    """

    def __init__(
        self, journal: Journal, tolerance: Tolerance, ignored: Sequence[str], chained: bool = False
    ) -> None:
        self.tolerance, self.ignored, self.chained = tolerance, ignored, chained
        self.calls: list[Replayed] = []
        self._links = Links()
        for recorded in journal.calls:
            self.calls.append(self._replayed(recorded))
            self._links.offer(recorded)

    def _ours(self, link: Link) -> Any:
        """Our value for a link, or None if there is none to trust."""
        source = self.calls[link.number - 1]
        return part_of(source.result, link).value if source.status == AGREES else None

    def _link(self, argument: Argument, theirs: Any) -> Link | None:
        spelled = self._links.spelled(argument) if self.chained else None
        if spelled and (ours := self._ours(spelled)) is not None and is_alike(ours, theirs):
            return spelled
        return self._links.same(argument)

    def _replayed(self, recorded: RecordedCall) -> Replayed:
        if recorded.problem:
            return Replayed(recorded, recorded.problem)
        if (analysis := exported(recorded.name)) is None:
            return Replayed(recorded, "it is not ported")
        tried = []
        try:
            for given, links in self._attempts(recorded, analysis):
                tried.append(self._attempt(Replayed(recorded, given=given, links=links), analysis))
                if tried[-1].status == AGREES:
                    return tried[-1]
        except (HypernetsError, *MALFORMED) as error:
            tried.append(Replayed(recorded, str(error)))
        return next((one for one in tried if one.stages), tried[0])

    def _attempts(
        self, recorded: RecordedCall, analysis: Analysis
    ) -> Iterator[tuple[dict[str, Any], dict[str, Link]]]:
        """The call as R made it; then under the settings of a session, which no script states."""
        arguments = by_our_names(recorded, analysis)
        theirs = {name: python_value(name, argument) for name, argument in arguments.items()}
        found = {k: link for k, one in arguments.items() if (link := self._link(one, theirs[k]))}
        links = {name: link for name, link in found.items() if self._ours(link) is not None}
        objects = [name for name in found if is_object(arguments[name])]
        for name in objects:
            if name not in links and not found[name].steps:
                source = self.calls[found[name].number - 1].recorded
                raise BadInput(f"`{name}` comes from {source.place}, which does not agree")
        needed = {name: links[name] for name in objects if name in links}
        usual = defaults(analysis.function)
        choices = [
            [{}, *({name: value} for value in values if value != usual[name])]
            for name, values in SETTINGS.items()
            if name in usual and name != "sample_kind"
        ]
        for used in [links, needed] if self.chained and links != needed else [needed]:
            given = theirs | {name: self._ours(link) for name, link in used.items()}
            given = {k: v for k, v in given.items() if v is not None or usual.get(k) is not None}
            given |= _seeding(recorded, analysis, given)
            for settings in itertools.product(*choices):
                yield given | {k: v for setting in settings for k, v in setting.items()}, used

    def _attempt(self, replayed: Replayed, analysis: Analysis) -> Replayed:
        given = {
            k: copy.copy(v) if isinstance(v, RRandom) else v for k, v in replayed.given.items()
        }
        with withheld() as warned:
            try:
                call = analysis.call([], given)
                compare_call(replayed, call, self.tolerance, self.ignored)
            except (HypernetsError, *MALFORMED) as error:
                replayed.reason = f"Python refuses it: {error}"
                replayed.reason += "".join(
                    f" No recorded call made `{name}` as it stands."
                    for name, value in list(given.items())[:1]
                    if isinstance(value, dict)
                )
        replayed.notes += dict.fromkeys(map(str, warned))
        replayed.notes += [
            f"R's result comes with {SETTINGS[name][str(value)]}: `{name}={value!r}`."
            for name, value in given.items()
            if name in SETTINGS and replayed.status == AGREES
        ]
        return replayed


def compare_call(
    replayed: Replayed, call: Call, tolerance: Tolerance, ignored: Sequence[str] = ()
) -> None:
    """Make `call`, which advances its generator, and fill in how it compares with R's."""
    recorded, analysis = replayed.recorded, analysis_of(call)
    start = {k: copy.copy(v) for k, v in call.arguments.items() if isinstance(v, RRandom)}
    replayed.result = call.function(*([] if call.data is None else [call.data]), **call.arguments)
    for name in start:
        if np.array_equal(call.arguments[name].random_seed, recorded.after):
            replayed.stages.append(StageCheck("draws", AGREES, 1))
        else:
            parted = "The call leaves another random state than in R."
            replayed.stages.append(StageCheck("draws", DIFFERS, 1, error=parted))
    call = call.changed(**start)
    vars(call)["result"] = replayed.result
    stage = result_stage(call)
    allowed = tolerance._replace(columns=analysis.columns_of(call))
    check, unplaced = check_result(stage, plain(recorded.view), allowed, ignored)
    replayed.stages.append(check)
    if unplaced:
        replayed.reason = f"R's result also has {listing(unplaced, 10)}; `ignore` can name them"
    elif not check.n_compared:
        replayed.reason = "its result holds nothing to compare"
    if replayed.status == DIFFERS:
        replayed.causes += [f"A documented difference: {d}" for d in analysis.differences(call)]
        replayed.causes += analysis.cautions_of(call)
        replayed.causes = replayed.causes or [stage.cause]


def _seeding(recorded: RecordedCall, analysis: Analysis, given: dict[str, Any]) -> dict[str, Any]:
    """The arguments that give our function the random numbers that R's had."""
    parameters = inspect.signature(analysis.function).parameters
    if "seed" not in parameters and recorded.reseeded is None:
        return {}
    if np.array_equal(recorded.before, recorded.after) and recorded.reseeded is None:
        return {}
    try:
        stream = RRandom.from_random_seed(recorded.before)
    except BadInput:
        raise BadInput("R used another generator than Mersenne-Twister with Inversion") from None
    call = analysis.call([], given)
    name = analysis.seed_argument(call)
    if recorded.reseeded is None:
        return {name: stream} if call.settings.get(name) is None else {}
    seeding: dict[str, Any] = {}
    if "sample_kind" in parameters and stream.sample_kind != next(iter(SETTINGS["sample_kind"])):
        seeding["sample_kind"] = stream.sample_kind
    if name in parameters and call.settings.get(name) is None:  # R chose a seed, as from the clock.
        seeding[name] = int(recorded.reseeded)
    return seeding
