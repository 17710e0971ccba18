"""Settings of R's session that change a result, and that scripts and papers seldom state."""

import copy

from .calls import Call

# The arguments that stand for them, with words for each value. The usual one comes first.
SETTINGS = {
    "collation": {
        "C": "C collation (by code point)",
        "icu": "ICU's collation (as under an English locale)",
    },
    "sample_kind": {
        "Rejection": "the Rejection sampler of R from 3.6 on",
        "Rounding": "the Rounding sampler of R before 3.6",
    },
    "tokens": {
        "unicode": "words kept whole in every script",
        "r": "R's own way of cutting words",
    },
}


def setting_of(call: Call, name: str) -> str | None:
    """The value of one of `SETTINGS` in force for a call, or None if nothing in it takes one."""
    # Each step sorts its names anew, so the last one's order is the one in force.
    for link in call.chain[::-1] if name == "collation" else call.chain:
        if name in link.settings:
            own = getattr(link.arguments.get("seed"), name, next(iter(SETTINGS[name])))
            return str(link.settings[name] or own)
    return None


def other_settings(call: Call) -> dict[str, str]:
    """Another value for each of the `SETTINGS` that a call depends on."""
    current = {name: setting_of(call, name) for name in SETTINGS}
    return {
        name: next(other for other in SETTINGS[name] if other != value)
        for name, value in current.items()
        if value is not None
    }


def under(call: Call, **settings: str) -> Call:
    """`call` as an R with these settings would make it."""
    if "sample_kind" in settings and hasattr(call.arguments.get("seed"), "sample_kind"):
        generator = copy.copy(call.arguments["seed"])
        generator.sample_kind = settings["sample_kind"]
        call = call.changed(seed=generator)
    return call.rebuilt(**settings)
