"""Print each ratio against its peer, as a Markdown table per family."""

import argparse
import importlib
import os
import pkgutil
from pathlib import Path

from .data import CORPUS_VARIABLE
from .harness import Row, duration

HEADER = "| Work | Size | Ours | Peer | Theirs | Ratio | Goal |\n|---|---|--:|---|--:|--:|--:|"


def line(row: Row) -> str:
    ratio = row.theirs / row.ours
    shown = f"{int(10 * ratio) / 10}x" if ratio < 100 else f"{int(ratio):,}x"  # Never rounded up.
    goal = f"{row.goal:g}x" + (", **missed**" if ratio < row.goal else "")
    cells = [row.work, row.size, duration(row.ours), row.peer, duration(row.theirs), shown, goal]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    folder = Path(__file__).parent
    families = [
        module.name
        for module in pkgutil.iter_modules([str(folder)])
        if "\ndef rows(" in (folder / f"{module.name}.py").read_text("utf-8")
    ]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("family", nargs="*", help=f"any of {', '.join(families)}; by default all")
    parser.add_argument("--corpus", type=Path, help="a CSV file of real texts, in a column `text`")
    options = parser.parse_args()
    if unknown := set(options.family) - set(families):
        parser.error(f"no family is called {', '.join(sorted(unknown))}")
    if options.corpus:
        os.environ[CORPUS_VARIABLE] = str(options.corpus.resolve())
    for name in options.family or families:
        family = importlib.import_module(f"{__package__}.{name}")
        print(f"### {(family.__doc__ or name).splitlines()[0].rstrip('.')}\n\n{HEADER}")
        floors = {}
        for row in family.rows():
            print(line(row), flush=True)
            if row.floor and row.theirs < row.goal * row.ours:
                floors[row.floor] = None
        print("".join(f"\n{floor}\n" for floor in floors))


if __name__ == "__main__":
    main()
