"""What `record` adds to a script's time. The budget is a tenth, plus one second.

Run ``python -m benchmarks.recording``. Each figure is the least of three whole commands.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hypernets_py.r.rscript import rscripts

SCRIPTS = {
    "clusterboot, 200 runs": "fpc::clusterboot(x, 200, clustermethod = fpc::kmeansCBI, k = 3)$B",
    "a tree of 2,000 points": "tree <- hclust(dist(x[sample(150, 2000, TRUE), ]))",
    "3,000 small calls": "for (i in 1:3000) { j <- sample(150, 30); cor(x[j, 1], x[j, 2]) }",
}


def seconds(*command: str | Path, folder: str) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    for name, code in SCRIPTS.items():
        with tempfile.TemporaryDirectory() as folder:
            script = Path(folder, "analysis.R")
            script.write_text(f"set.seed(1)\nx <- as.matrix(iris[1:4])\n{code}\n", "utf-8")
            plain = seconds(rscripts()[0], script, folder=folder)
            slowed = seconds(sys.executable, "-m", "hypernets_py", "record", script, folder=folder)
        print(f"{name}: {plain:.2f} s, recorded {slowed:.2f} s, budget {1.1 * plain + 1:.2f} s")
