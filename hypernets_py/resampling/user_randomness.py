"""Tell whether the user's code draws from a random generator that we did not give it."""

# ruff: noqa: NPY002

import gc
import inspect
import pickle
import random
import sys
from collections.abc import Callable
from types import CodeType

import numpy as np

_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState, np.random.BitGenerator)
# Their code draws only from what it is given, or from a global generator.
_LIBRARIES = {"hypernets_py", "numpy", "pandas", "scipy", "sklearn", *sys.stdlib_module_names}


class Watched:
    """The user's function, and whether its calls must come one by one, in the caller's thread.

    They must until the first has shown that it draws from no generator, since threads would
    change which numbers each call gets. `other_kinds` are further classes of generators.
    """

    def __init__(self, function: Callable[..., object], *other_kinds: type) -> None:
        self.function, self.other_kinds = function, other_kinds
        self.one_by_one, self._is_known = True, False

    def __call__(self, *values: object) -> object:
        if self._is_known:
            return self.function(*values)
        has_drawn = watch_global_generators()
        answer = self.function(*values)
        self._is_known = True
        self.one_by_one = has_drawn() or reaches_generator(self.function, *self.other_kinds)
        return answer


def watch_global_generators() -> Callable[[], bool]:
    """Return a test of whether NumPy's or Python's global generator has been used since."""
    # Code that seeds NumPy itself may end where it last ended. Seeding also clears the slot
    # for a spare normal, so mark that slot while it is unused.
    state = np.random.get_state(legacy=False)
    if not state["has_gauss"]:
        np.random.set_state(state | {"gauss": 1.0})

    def states() -> bytes:
        return pickle.dumps([np.random.get_state(legacy=False), random.getstate()])

    before = states()
    return lambda: states() != before


def reaches_generator(start: object, *other_kinds: type) -> bool:
    """Whether `start` leads to a generator, through attributes, items and the names in code."""
    waiting, seen = [start], {}
    while waiting:
        if isinstance(value := waiting.pop(), _GENERATORS + other_kinds):
            return True
        if id(value) not in seen:
            seen[id(value)] = value
            waiting += filter(gc.is_tracked, _parts(value))
    return False


def _parts(value: object) -> list[object]:
    is_code = inspect.isfunction(value) or inspect.isclass(value)
    if inspect.ismodule(value) or (is_code and str(value.__module__).split(".")[0] in _LIBRARIES):
        return []
    if not inspect.isfunction(value):
        return gc.get_referents(value)
    names = _names(value.__code__)
    named = [value.__globals__.get(name) for name in names]
    named += [
        vars(module).get(name) for module in filter(inspect.ismodule, named) for name in names
    ]
    return [*named, value.__closure__, value.__defaults__, value.__kwdefaults__]


def _names(code: CodeType) -> set[str]:
    """The globals and attributes that `code` names, in its inner functions too."""
    return set(code.co_names).union(*map(_names, filter(inspect.iscode, code.co_consts)))
