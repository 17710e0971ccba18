"""A command line for each analysis, by which the tests take it through every face.

Each module here has ``LINES``, and may have ``write_files(folder)`` for the inputs that they name.
"""

import importlib
import pkgutil
import shlex

import numpy as np
import pandas as pd

import hypernets_py as hn
from hypernets_py.cli.main import build_parser

_MODULES = [importlib.import_module(f".{m.name}", __name__) for m in pkgutil.iter_modules(__path__)]
LINES = [line for module in _MODULES for line in module.LINES]


def write_files(folder):
    """points.csv and texts.csv, and what each module adds."""
    centres = np.repeat([[0, 0, 0], [5, 0, 1], [0, 6, 2]], 10, axis=0)
    points = np.random.default_rng(0).normal(size=(30, 3)) + centres
    names = [f"r{row}" for row in range(30)]
    pd.DataFrame(points, names, ["a", "b", "c"]).to_csv(folder / "points.csv")
    hn.demo_corpus()[["doc", "text", "theme"]][::2].to_csv(folder / "texts.csv", index=False)
    for module in _MODULES:
        getattr(module, "write_files", lambda folder: None)(folder)


def call_of(line):
    """The call that a command line stands for, in the folder of the files."""
    options = build_parser().parse_args(shlex.split(line))
    return options.command.prepare(options)
