"""What a translated script takes from its recording."""

from collections.abc import Callable
from typing import Any

from ..analysis.declaration import declaration, exported
from ..errors import BadInput
from ..ports.base.random import RRandom
from ..r.recording import RecordedCall, read_journal
from ..runtime.checks import whole
from ..runtime.files import FilePath
from .compare import Tolerance
from .recorded_arguments import by_our_names, python_value
from .replay import Replayed, compare_call
from .verify_result import AGREES


class Recording:
    """The calls that `record` saved, numbered from 1. The code that `translate` writes uses it.

    Parameters
    ----------
    path : path
    """

    def __init__(self, path: FilePath) -> None:
        self._calls = read_journal(path).calls

    def __repr__(self) -> str:
        return f"<Recording of {len(self._calls):,} calls>"

    def _call(self, call: int) -> RecordedCall:
        return self._calls[whole("call", call, 1, len(self._calls)) - 1]

    def argument(self, call: int, name: str) -> Any:
        """What R gave a call as the argument that we call `name`."""
        recorded = self._call(call)
        analysis = exported(recorded.name)
        arguments = by_our_names(recorded, analysis) if analysis else {}
        if name not in arguments:
            raise BadInput(f"Call {call} has no argument {name!r}; translate the script again.")
        return python_value(name, arguments[name])

    def generator(self, call: int) -> RRandom:
        """R's random stream as it stood before a call."""
        return RRandom.from_random_seed(self._call(call).before)

    def checked(self, call: int, function: Callable[..., Any]) -> Callable[..., Any]:
        """`function`, but raising ``AssertionError`` unless it gives what that call gave in R."""
        recorded, analysis = self._call(call), declaration(function)
        if analysis is None or analysis.name != recorded.name:
            raise BadInput(f"Call {call} is one of {recorded.name}; translate the script again.")

        def check(*values: Any, **arguments: Any) -> Any:
            __tracebackhide__ = True
            replayed = Replayed(recorded)
            compare_call(replayed, analysis.call(values, arguments), Tolerance())
            if replayed.status != AGREES:
                raise AssertionError(f"{recorded.place}, {recorded.r_name}: {replayed.detail}")
            return replayed.result

        return check
