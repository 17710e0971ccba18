"""Remake overview.png, the README's picture: python docs/images/make_overview.py"""

import io
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

import hypernets_py as hn

hg = hn.text_hypergraph(hn.demo_corpus(), column="text", id="doc", stop_words=hn.stop_words_en())
ks = range(2, 9)

figure = Figure((12, 3.7), layout="constrained")
left, middle, right = figure.subplots(
    1, 3, width_ratios=(1.1, 1.1, 0.9), gridspec_kw={"wspace": 0.05}
)
hn.plot_stability(hn.hg_stability(hg, ks, what="runs"), k=4, ax=left)
hn.plot_splits(hn.hg_stability(hg, ks, what="nodes"), k=4, ax=middle)
keywords = hn.hg_keywords(hg, hn.hg_cluster(hg, k=4, seed=1), type="frequency", sort_by="share")
hn.plot_keywords(keywords, n=5, columns=2, ax=right)
left.set_title("Four clusters are stable", loc="left", weight="bold")
middle.set_title("More only cut them up", loc="left", weight="bold")
right.set_title("What they are about", loc="left", weight="bold")

figure.savefig(image := io.BytesIO(), dpi=130)
# A palette keeps the file small.
small = Image.open(image).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
small.save(Path(__file__).with_name("overview.png"), optimize=True)
