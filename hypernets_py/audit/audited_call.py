"""The call that `verify`, `fragility` or `r_script` is asked about."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..analysis.calls import Call
from ..analysis.declaration import analysis_of, declaration
from ..analysis.settings import SETTINGS, setting_of, under
from ..errors import BadInput
from ..runtime.checks import as_pandas


def audited_call(
    function: object, values: Sequence[Any], arguments: Mapping[str, Any]
) -> tuple[Call, list[str]]:
    """``function(*values, **arguments)`` as a call that can be repeated, and notes on that.

    `function` may be a `Call` already.
    """
    call = function if isinstance(function, Call) else _written_down(function, values, arguments)
    if call.settings.get(seeding := analysis_of(call).seed_argument(call), 1) is None:
        return call.changed(**{seeding: 1}), ["No seed was given, so 1 is used."]
    return call, []


def _written_down(function: object, values: Sequence[Any], arguments: Mapping[str, Any]) -> Call:
    if (analysis := declaration(function)) is None:
        name = getattr(function, "__name__", None)
        given = name if isinstance(name, str) else f"a {type(function).__name__}"
        raise BadInput(
            f"Give the analysis itself and then its arguments, as in (hn.NAME, data, k=3), not "
            f"{given}. `hypernets-py list` names the analyses."
        )
    lasting: dict[str, Any] = {}
    for name, value in arguments.items():
        if isinstance(value, functools.partial) and not value.args:
            lasting, value = value.keywords | lasting, value.func
        # An iterator would be empty on the second run.
        lasting[name] = list(value) if isinstance(value, Iterator) else as_pandas(value)
    settings = {name: lasting.pop(name) for name in SETTINGS if lasting.get(name) is not None}
    values = [list(value) if isinstance(value, Iterator) else as_pandas(value) for value in values]
    call = analysis.call(values, lasting)
    for name in settings:
        if setting_of(call, name) is None:
            raise BadInput(f"`{name}` does not apply to {analysis.name} on these data.")
    return under(call, **settings) if settings else call
