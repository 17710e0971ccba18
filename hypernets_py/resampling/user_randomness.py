"""Tell whether the user's code draws from a random generator that we did not give it."""

# ruff: noqa: NPY002

import gc
import pickle
import random
from collections.abc import Callable
from itertools import compress

import numpy as np


def watch_generators(*other_kinds: type) -> Callable[[], bool]:
    """Return a test of whether any generator in this process has been used since this call.

    That covers NumPy's and Python's, global or not, and objects of `other_kinds`.
    """
    kinds = {random.Random, *np.random.BitGenerator.__subclasses__(), *other_kinds}
    objects = gc.get_objects()
    generators = list(compress(objects, map(kinds.__contains__, map(type, objects))))
    # Code that seeds NumPy itself may end where it last ended. Seeding also clears the slot
    # for a spare normal, so mark that slot while it is unused.
    state = np.random.get_state(legacy=False)
    if not state["has_gauss"]:
        np.random.set_state(state | {"gauss": 1.0})

    def states() -> bytes:
        return pickle.dumps([np.random.get_state(legacy=False), random.getstate(), generators])

    before = states()
    return lambda: states() != before
