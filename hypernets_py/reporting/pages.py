"""One HTML page for any analysis, or for the findings of an audit."""

import functools
import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from ..analysis.calls import Call, origin
from ..analysis.declaration import Picture, analysis_of
from ..analysis.tables import unkeyed
from ..audit.audited_call import audited_call
from ..audit.findings import Findings, Section, record_lines
from ..audit.fragility_result import Fragility
from ..audit.provenance import provenance
from ..errors import BadInput, HypernetsError, withheld
from ..findings.real_clusters import real_clusters
from ..r.code import nearest_in_r, r_code
from ..resampling.jaccard import RECOVERED
from ..runtime.files import FilePath, check_output, write_file
from .figures import drawn
from .templating import render_page

_MOST_ROWS, _MOST_COLUMNS, _MOST_LETTERS = 120, 14, 240
_SIZE = 9.4, 4.4  # Inches.


def write_page(subject: object, /, *values: Any, out: FilePath, **arguments: Any) -> Path:
    """Write one self-contained HTML page about an analysis, or about an audit of one.

    The page of an analysis says which of its clusters are beyond chance, and has its plots, its
    tables, its R code and a record of every setting. `report` looks for the clusters itself.

    Parameters
    ----------
    subject : callable or result
        Any ported function, followed by its arguments; or what `verify`, `fragility`,
        `corpus_clust` or `create_clusters` returned.
    out : path
        The .html file to write.

    Returns
    -------
    pathlib.Path

    Examples
    --------
    >>> import tempfile
    >>> import hypernets_py as hn
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_page(hn.inertia_table, [0, 2, 10], max_clusters=3, out=f"{folder}/a.html").name
    'a.html'
    """
    inputs = subject.provenance["files"] if isinstance(subject, Findings) else ()
    if check_output(out, inputs).suffix.lower() not in (".html", ".htm"):
        raise BadInput("`out` must name an .html file. For a PDF, print that from a browser.")
    if not isinstance(subject, Findings):
        subject = audited_call(origin(subject) or subject, values, arguments)[0]
    return write_file(out, page_of(subject), inputs)


def page_of(subject: object) -> str:
    """The HTML of a `Call`'s page, or of that of some `Findings`."""
    if isinstance(subject, Findings):
        caption = f"Each cluster's best Jaccard index. Above {RECOVERED} it is found again."
        has_picture = isinstance(subject, Fragility) and not subject.matches.empty
        return _render(
            f"{type(subject).__name__}: {subject.analysis}",
            subject.opening(),
            bool(subject),
            [Picture(caption, "plot_fragility", (subject,))] if has_picture else [],
            [*subject.sections(), Section("Notes", subject.notes)],
            subject.provenance,
        )
    assert isinstance(subject, Call)
    analysis = analysis_of(subject)
    with withheld() as warned:
        found = analysis.tables_of(subject)
    names = [name for name in analysis.on_page or found if name in found]
    tables = [_shown(name, unkeyed(found[name])) for name in names]
    opening, is_real = [(subject.function.__doc__ or "").partition("\n")[0].replace("`", "")], True
    with withheld():
        judged = analysis.cut(subject) if analysis.cut else subject
        if outcome := analysis_of(judged).outcome:
            real = real_clusters(judged, outcome(judged))
            opening, is_real = [real.headline(), real.sentence()], bool(real.whole_groups())
        pictures, code = list(analysis.pictures(subject)), list(_in_r(subject))
    set_aside = [f"{name}: {why}" for name, why in subject.set_aside.items()]
    warnings = list(dict.fromkeys(map(str, warned)))
    sections = [Section("Warnings", warnings), *tables, Section("Left out", set_aside), *code]
    return _render(analysis.name, opening, is_real, pictures, sections, provenance(subject))


def _render(
    title: str,
    opening: list[str],
    is_good: bool,
    pictures: list[Picture],
    sections: list[Section],
    record: dict[str, Any],
) -> str:
    plots = importlib.import_module("..", __package__)
    plans = [
        (caption, functools.partial(getattr(plots, plot), *values), _size_for(values[0]))
        for caption, plot, values in pictures
    ]
    sections = [*sections, Section("Record", list(record_lines(record)))]
    return render_page(
        "page.html",
        title=title,
        opening=opening,
        is_good=is_good,
        pictures=drawn(list(plans)),
        sections=[section for section in sections if not section.is_empty],
        cell=_cell,
    )


def _size_for(subject: object) -> tuple[float, float]:
    if not isinstance(subject, Fragility):
        return _SIZE
    return _SIZE[0], 1.7 + 0.27 * min(len(subject.matches.groupby(["group", "cluster"])), 40)


def _shown(name: str, table: pd.DataFrame) -> Section:
    part = table.iloc[:_MOST_ROWS, :_MOST_COLUMNS]
    extent = (
        f"The first {len(part):,} of {len(table):,} rows, and {part.shape[1]:,} of "
        f"{table.shape[1]:,} columns. The command writes all of it to a .csv or .xlsx file."
    )
    return Section(name[:1].upper() + name[1:], [] if part.shape == table.shape else [extent], part)


def _in_r(call: Call) -> Iterator[Section]:
    try:
        code = r_code(nearest_in_r(call)[0])
    except HypernetsError:  # R has no twin of it.
        return
    needs = f"From {', '.join(code.values)}, which r_script saves for you. " if code.values else ""
    yield Section("In R", [f"{needs}The same seed gives the same result."], code=str(code))


def _cell(value: object) -> str:
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1e3 or value % 1 == 0 else f"{value:#.3g}"
    text = " ".join(str(value).split())
    return text if len(text) <= _MOST_LETTERS else text[:_MOST_LETTERS] + "…"
