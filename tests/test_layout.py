"""The package's shape: imports point down the layout, and importing it costs nothing."""

import ast
import graphlib
import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

import hypernets_py as hn
from hypernets_py.analysis.declaration import analyses

PACKAGE = Path(hn.__file__).parent
# From the top down. Parts on one line may use each other, but never in a circle.
LAYERS = [
    {"__main__"},
    {"cli", "reporting", "plots"},
    {"audit"},
    {"r"},
    {"readers"},
    {"estimators"},
    {"findings"},
    {"ports"},
    {"resampling"},
    {"analysis"},
    {"runtime"},
    {"errors"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
MODULES = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"})


def part_of(file):
    return file.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imported_parts(file):
    """The other top-level parts that a file imports anywhere, inside functions too."""
    package = ".".join(file.relative_to(PACKAGE.parent).parts[:-1])
    names = []
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    ours = {name.split(".")[1] for name in names if name.startswith("hypernets_py.")}
    return ours - {part_of(file), "__version__", "SHORT_COMMANDS"}


def test_every_part_has_a_layer():
    assert {part_of(file) for file in MODULES} <= DEPTH.keys()


def test_imports_point_down():
    upward = [
        f"{file.relative_to(PACKAGE)} imports {part}"
        for file in MODULES
        for part in imported_parts(file)
        if DEPTH.get(part, -1) < DEPTH.get(part_of(file), -1)
    ]
    assert upward == []


def test_no_parts_import_each_other_in_a_circle():
    graph = graphlib.TopologicalSorter()
    for file in MODULES:
        graph.add(part_of(file), *imported_parts(file))
    graph.prepare()  # Raises CycleError.


@pytest.mark.parametrize("face", ["cli", "audit", "reporting"])
def test_the_faces_use_no_ported_function(face):
    for file in (PACKAGE / face).rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
        used = {node.name for node in nodes if isinstance(node, ast.alias)}
        texts = {node.value for node in nodes if isinstance(node, ast.Constant)}
        texts -= {"scale", "hypergraph"}  # Also an argument of `report`, and a kind of input.
        assert not (used | texts) & analyses().keys(), file


def test_no_module_hides_a_public_name():
    assert {part_of(file) for file in MODULES}.isdisjoint(hn.__all__)


@pytest.mark.parametrize("name", hn.__all__)
def test_every_public_name_loads_and_is_documented(name):
    assert getattr(hn, name).__doc__


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import hypernets_py", "numpy pandas numba sklearn matplotlib rpy2"),
        (
            "from hypernets_py.cli.main import main; main(['--help'])",
            "numpy pandas numba sklearn matplotlib rpy2",
        ),
        (
            "from hypernets_py import hg_stability, text_hypergraph, kmeans",
            "sklearn matplotlib rpy2",
        ),
        ("from hypernets_py import *", "rpy2"),
    ],
)
def test_heavy_libraries_load_only_when_used(code, unwanted):
    program = f"{code}\nimport sys; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert set(done.stdout.decode().splitlines()[-1].split()) & set(unwanted.split()) == set()
