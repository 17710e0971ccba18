"""The extra header rows that Qualtrics and SurveyMonkey write below the column names."""

import re

from .names import folded

_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")
# Qualtrics's own columns, whose label in the row of questions repeats their name.
_QUALTRICS_COLUMNS = {"startdate", "enddate", "recordeddate", "responseid", "progress", "finished"}


def survey_header(rows: list[list[str]]) -> tuple[list[str], int] | None:
    """The column names and the number of header rows, if `rows` start a survey tool's export."""
    if len(rows) < 2:
        return None
    names, second = rows[:2]
    for count, row in enumerate(rows[1:3], 2):
        if any(row) and all(_IMPORT_ID.match(cell) for cell in row if cell):
            return names, count
    if names[0] == "V1" and second[0] == "ResponseID":  # Qualtrics's older export.
        return names, 2
    if folded(names[0]) == "respondentid" and not second[0].strip() and any(second):
        return _question_and_item(names, second), 2
    for name, label in zip(names, second, strict=False):
        if label[:1].isalpha() and folded(label) == folded(name) in _QUALTRICS_COLUMNS:
            return names, 2
    return None


def _question_and_item(questions: list[str], items: list[str]) -> list[str]:
    """SurveyMonkey names a question above its first item only."""
    names, current = [], ""
    for question, item in zip(questions, items + [""] * len(questions), strict=False):
        current = question or current
        if item in ("", "Response", "Open-Ended Response"):
            names.append(question or (item and f"{current} - {item}"))
        else:
            names.append(f"{current} - {item}")
    return names
