"""In a recording from another platform, find the calls whose result that platform decides."""

import contextlib
import copy
from collections.abc import Sequence
from typing import Any

from ..analysis.calls import Call
from ..analysis.declaration import Analysis, exported
from ..errors import HypernetsError, withheld
from ..ports.base.random import RRandom
from ..r.recording import Journal, RecordedCall
from .compare import Tolerance
from .other_platform import BY_PLATFORM, explanation, is_reference
from .recorded_arguments import by_our_names
from .replay import Replay, Replayed, compare_call
from .verify_result import AGREES, DIFFERS


def replayed_calls(
    journal: Journal, tolerance: Tolerance, ignored: Sequence[str]
) -> list[Replayed]:
    """The calls of a `Replay`, with R's platform as the cause wherever it is."""
    if is_reference(journal.versions["R's platform"]):
        return Replay(journal, tolerance, ignored).calls
    return _FromElsewhere(journal, tolerance, ignored).calls


class _FromElsewhere(Replay):
    """A call agrees on R's own input, such as its distances. So each is also made on ours."""

    def __init__(self, journal: Journal, tolerance: Tolerance, ignored: Sequence[str]) -> None:
        self._platform = journal.versions["R's platform"]
        self._on_ours: dict[int, Replayed] = {}
        super().__init__(journal, tolerance, ignored)
        # Only now, since later calls had to take these calls' results as good.
        for replayed in self.calls:
            ours = self._on_ours.get(replayed.recorded.number)
            if ours is not None and ours.status == DIFFERS:
                replayed.stages = ours.stages
                replayed.causes = [
                    f"{BY_PLATFORM.format(self._platform)} On R's own input, which comes from "
                    "distances or data that are ours up to rounding, our result equals R's."
                ]

    def _replayed(self, recorded: RecordedCall) -> Replayed:
        replayed, analysis = super()._replayed(recorded), exported(recorded.name)
        if analysis is not None and replayed.status == DIFFERS:
            call = analysis.call([], replayed.given)
            if found := explanation(
                call, lambda other: self._made_anew(recorded, other).stages, self._platform
            ):
                replayed.causes = [found.cause]
        elif analysis is not None and replayed.status == AGREES:
            with contextlib.suppress(HypernetsError), withheld():
                if inputs := self._our_inputs(recorded, analysis):
                    call = analysis.call([], replayed.given | inputs)
                    self._on_ours[recorded.number] = self._made_anew(recorded, call)
        return replayed

    def _our_inputs(self, recorded: RecordedCall, analysis: Analysis) -> dict[str, Any]:
        """Our own results for the arguments that are the results of earlier calls that agree."""
        inputs = {}
        for name, argument in by_our_names(recorded, analysis).items():
            link = self._links.same(argument)
            if link is not None and not link.steps and self._ours(link) is not None:
                inputs[name] = self._on_ours.get(link.number, self.calls[link.number - 1]).result
        return inputs

    def _made_anew(self, recorded: RecordedCall, call: Call) -> Replayed:
        streams = {k: copy.copy(v) for k, v in call.arguments.items() if isinstance(v, RRandom)}
        compare_call(
            made := Replayed(recorded), call.changed(**streams), self.tolerance, self.ignored
        )
        return made
