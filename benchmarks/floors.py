"""What the libraries cost before any work is done. These explain most missed goals.

python -m benchmarks.floors
"""

import io
import sys

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import hypernets_py as hn

from .harness import duration, process_seconds, seconds

LOAD = "import pandas, scipy.sparse, hypernets_py; hypernets_py.RRandom(1)"


def empty_plot():
    figure = Figure(layout="constrained")
    figure.add_subplot().set(xlabel="x", ylabel="y")
    figure.savefig(io.BytesIO())


def main():
    names, numbers = [f"name {i}" for i in range(200)], np.arange(200.0)
    table, generator = pd.DataFrame({"name": names, "x": numbers}), hn.RRandom(1)
    floors = {
        "A process that loads pandas, SciPy and one compiled loop": process_seconds(
            sys.executable, "-c", LOAD
        ),
        "Matplotlib saving empty axes as PNG": seconds(empty_plot),
        "pandas building a table of 200 names and numbers": seconds(
            lambda: pd.DataFrame({"name": names, "x": numbers})
        ),
        "pandas selecting rows of that table": seconds(lambda: table[table["x"] > 9]),
        "A checked call that does no work (`dist` of two numbers)": seconds(
            lambda: hn.dist(numbers[:2])
        ),
        "A million of R's index draws, before any is looked up": seconds(
            lambda: generator.draw(10**6, 10**6, replace=True)
        ),
    }
    print("| Step | Time |\n|---|--:|")
    print("\n".join(f"| {step} | {duration(time)} |" for step, time in floors.items()))


if __name__ == "__main__":
    main()
