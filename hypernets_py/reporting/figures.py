"""The report's plots, as SVG images that a page can hold."""

import base64
import io
import math
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..plots.embedding import MOST_IN_ONE_VIEW, plot_embedding
from ..plots.keywords import plot_keywords
from ..plots.spectrum import plot_spectrum
from ..plots.splits import plot_splits
from ..plots.stability import plot_jaccard, plot_stability
from ..ports.hypergraphs.spectral import embedding
from ..ports.hypergraphs.subsampling import Study
from .cards import Card

# Text stays text, so the reader's browser finds fonts for any script. The salt fixes the ids.
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "hypernets-py",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Helvetica", "Arial"],
    "font.size": 9.5,
}
_THREADS_THAT_NEVER_DRAW = ("hypernets-py", "tqdm")
_DRAW_FOR_PARENT = f"""
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
from {__name__} import _pictures
pickle.dump(_pictures(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
"""
_HALF, _FULL, _HEIGHT = 4.7, 9.4, 3.5  # Inches.
_MOST_SPLITS = 15

_Plan = tuple[str, Callable[..., Any], tuple[float, float]]  # A name, how to draw, and a size.


class Picture(NamedTuple):
    """An image's data address, and whether it needs the whole width of the page."""

    address: str
    is_wide: bool


def pictures_of(study: Study, k: int, cards: list[Card]) -> dict[str, Picture]:
    """Each plot that the study has the data for, by name."""
    plans = list(_plans(study, k, cards))
    names = [thread.name for thread in threading.enumerate()]
    if sum(not name.startswith(_THREADS_THAT_NEVER_DRAW) for name in names) == 1:
        return _pictures(plans)
    # Matplotlib has one style for a whole process, and another thread may be drawing in it.
    child = subprocess.run(
        [sys.executable, "-P", "-c", _DRAW_FOR_PARENT],
        input=pickle.dumps(sys.path) + pickle.dumps(plans),
        stdout=subprocess.PIPE,
        check=True,
    )
    return dict(pickle.loads(child.stdout))


def _pictures(plans: list[_Plan]) -> dict[str, Picture]:
    with matplotlib.style.context(["default", _STYLE]):
        return {name: _picture(draw, *size) for name, draw, size in plans}


def _plans(study: Study, k: int, cards: list[Card]) -> Iterator[_Plan]:
    usual, has_many = (_HALF, _HEIGHT), k > MOST_IN_ONE_VIEW
    if (runs := study.table("runs"))["jaccard"].notna().any():
        yield "stability", partial(plot_stability, runs, k), usual
        yield "jaccard", partial(plot_jaccard, runs, k), (_HALF, max(_HEIGHT, 0.8 + 0.22 * k))

    values = study.spectrum.values
    spectrum = pd.DataFrame({"index": np.arange(1, len(values) + 1), "value": values})
    yield "spectrum", partial(plot_spectrum, spectrum, k, len(values)), usual

    points = pd.DataFrame(embedding(study.spectrum, k), columns=range(1, k + 1)).add_prefix("dim")
    points["cluster"] = study.full[k].labels + 1
    yield "embedding", partial(plot_embedding, points), (_HALF, _HALF if has_many else _HEIGHT)

    ks = sorted(sorted(study.ks, key=lambda each: abs(each - k))[:_MOST_SPLITS])
    if len(ks) > 1:
        partitions = pd.DataFrame({each: study.full[each].labels + 1 for each in ks})
        size = _FULL if len(ks) > 9 or has_many else _HALF, max(_HEIGHT, 0.3 * max(ks))
        yield "splits", partial(plot_splits, partitions, k), size

    n_words = 10 if k <= 3 else 6
    if len(terms := pd.concat([card.terms.head(n_words) for card in cards])):
        columns = 5 if has_many else 2 if k in (2, 4) else 3
        lines = 1.8 + terms["group"].value_counts().max()
        height = 0.4 + 0.2 * lines * math.ceil(terms["group"].nunique() / columns)
        size = _FULL if has_many else _HALF, height
        yield "keywords", partial(plot_keywords, terms, n_words, columns=columns), size


def _picture(draw: Callable[..., Any], width: float, height: float) -> Picture:
    figure, image = Figure((width, height), layout="constrained"), io.BytesIO()
    draw(ax=figure.add_subplot())
    figure.savefig(image, format="svg", dpi=200, metadata={"Date": None, "Creator": None})
    address = "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
    return Picture(address, width > _HALF)
