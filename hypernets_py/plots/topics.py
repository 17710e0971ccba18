"""The topics of a topic model: how prevalent they are, and how stable."""

import numpy as np
from matplotlib.axes import Axes

from ..errors import BadInput
from ..ports.hypergraphs.topics.model import TopicModel
from ..runtime.checks import whole
from . import canvas
from .canvas import ACCENT, GREY, INK, SMALL
from .inputs import check_cluster_count
from .lettering import literal, shortened

_ROW_INCHES, _LETTER_POINTS = 0.42, 5.6
_LONGEST_BAR = 0.86  # Of the width. The agreement stands to the right.


def plot_topics(model: TopicModel, n: int = 7, *, ax: Axes | None = None) -> Axes:
    """Plot each topic's prevalence as a bar, under its likeliest words.

    With several starts, the topic's agreement stands on the right: how well, from 0 to 1, the
    other starts found its top words.

    Parameters
    ----------
    model : TopicModel
        From `hg_topics`.
    n : int
        The most words for a topic. Those that do not fit are left out.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure that is tall enough for the topics.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import hypernets_py as hn
    >>> hg = hn.text_hypergraph(["ore ore tin", "ore ore ore tin", "rye rye oats", "rye ore"])
    >>> [text.get_text() for text in plot_topics(hn.hg_topics(hg, 2, nstart=1), n=2).texts]
    ['ore, tin', 'rye, oats']
    """
    if not isinstance(model, TopicModel):
        raise BadInput(f"This plot needs the result of hg_topics, not {type(model).__name__}.")
    check_cluster_count(k := len(model.topics))
    words = model.table("words", n=whole("n", n)).query("probability > 0").groupby("topic")["word"]
    prevalence, rows = model.shares.mean().to_numpy(), np.arange(k)
    right = prevalence.max() / _LONGEST_BAR

    ax = canvas.axes_for(ax, 6.5, 0.8 + _ROW_INCHES * k)
    room = int(canvas.size_in_points(ax)[0] * _LONGEST_BAR / _LETTER_POINTS)
    lines = words.agg(lambda own: _fitting(list(own), room)).reindex(model.topics, fill_value="")
    style = literal(lines) | {"va": "bottom", "color": INK, "in_layout": False}
    ax.barh(rows + 0.2, prevalence, height=0.3, color=ACCENT)
    for row, line in enumerate(lines):
        canvas.note(ax, line, (0, row + 0.05), (3, 1), **style)
    if model.agreement.notna().all():
        canvas.note(ax, "Agreement", (right, -0.6), (0, 0), ha="right", va="bottom", color=GREY)
        for row, agreement in enumerate(model.agreement):
            canvas.note(ax, f"{agreement:.2f}", (right, row), (0, 0), ha="right", va="center")
    ax.set_yticks(rows, model.topics, fontsize=SMALL)
    ax.tick_params(axis="y", length=0)
    ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    ax.set(xlim=(0, right), ylim=(k - 0.4, -0.6), xlabel="Mean share of a document")
    return ax


def _fitting(words: list[str], room: int) -> str:
    """As many of the first words as fit in `room` characters, and at least one."""
    words = [shortened(word) for word in words]
    ends = np.cumsum([len(word) + 2 for word in words])
    return ", ".join(words[: max(1, int(np.count_nonzero(ends <= room + 2)))])
