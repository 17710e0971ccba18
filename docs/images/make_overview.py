"""Remake overview.png, the README's picture: python docs/images/make_overview.py. It needs R."""

import contextlib
import io
import tempfile
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

import hypernets_py as hn
from hypernets_py.plots.findings import draw_sweep

SCRIPT = """\
library(fpc)
x <- scale(iris[, 1:4])
set.seed(1)
fit <- kmeans(x, 3, nstart = 25)
boot <- clusterboot(x, clustermethod = kmeansCBI,
                    k = 3, count = FALSE)
"""

with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    Path("analysis.R").write_text(SCRIPT)
    verdict = repr(hn.verify("analysis.R")).partition("\nRecord")[0]

texts = hn.demo_corpus()
found = hn.find_clusters(texts, column="text", id="doc")
hg = hn.text_hypergraph(texts, column="text", id="doc", stop_words=hn.stop_words_en())
keywords = hn.hg_keywords(hg, found.labels, type="frequency", sort_by="share")

figure = Figure((13, 3.7), layout="constrained")
left, middle, right = figure.subplots(
    1, 3, width_ratios=(1.35, 1.05, 0.95), gridspec_kw={"wspace": 0.04}
)
session = f"$ cat analysis.R\n{SCRIPT}\n$ hypernets-py verify analysis.R\n{verdict}".strip()
left.text(0.03, 0.5, session, family="monospace", size=8.5, va="center", linespacing=1.45)
left.set(xticks=[], yticks=[])
left.spines[:].set_color("#BBBBBB")
draw_sweep(found.candidates, found.table, ax=middle)
hn.plot_keywords(keywords, n=5, columns=2, ax=right)
left.set_title("Check an R script, call by call", loc="left", weight="bold")
middle.set_title("Find the clusters that hold", loc="left", weight="bold")
right.set_title("See what they are about", loc="left", weight="bold")

figure.savefig(image := io.BytesIO(), dpi=130)
# A palette keeps the file small.
small = Image.open(image).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
small.save(Path(__file__).with_name("overview.png"), optimize=True)
