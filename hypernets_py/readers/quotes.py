"""What the quotes of a file mean: the edges of cells, or text.

Most tab-separated files quote nothing, but R, pandas and Excel quote there as they do in CSV.
"""

import re

_DOUBLED, _ESCAPED = r'(?:[^"]++|"")*+', r'(?:[^"\\]++|\\"?)*+'
_LINES_WITHOUT_TAB = re.compile(r'(?:^|\t)"[^"\t]*\n[^"\t]*"(?:\t|\r?$)', re.M)


def _is_well_quoted(text: str, delimiter: str, inside: str) -> bool:
    """Whether each cell has no quote, or is enclosed in quotes and has the form `inside`."""
    edge = re.escape(delimiter) + r"\r\n"
    padding = "" if delimiter == " " else " *+"
    cell = rf'{padding}(?:"{inside}"{padding}|[^"{edge}]*+)'
    return bool(re.fullmatch(rf"(?:{cell}[{edge}])*+{cell}", text))


def with_doubled_quotes(text: str, delimiter: str) -> str:
    """Standard CSV from the output of R's write.table, which puts a backslash before a quote."""
    if '\\"' not in text or not _is_well_quoted(text, delimiter, _ESCAPED):
        return text
    if delimiter in ",;" and _is_well_quoted(text, delimiter, _DOUBLED):
        return text
    return text.replace('\\"', '""')


def quotes_are_text(text: str) -> bool:
    """Whether no writer would quote like this, or the quotes would join whole rows or cells."""
    if '"' not in text:
        return False
    is_well_quoted = _is_well_quoted(text, "\t", _DOUBLED)
    if is_well_quoted and '""' in text:
        return False
    lines = list(filter(None, text.replace("\r", "\n").split("\n")))
    first_quoted = next(i for i, line in enumerate(lines) if '"' in line)
    n_tabs = max(line.rstrip("\t").count("\t") for line in lines[: first_quoted or 1])
    with_quotes = [line for line in lines if '"' in line]
    open_lines = [line for line in with_quotes if line.count('"') % 2]
    are_whole_rows = n_tabs > 0 and all(line.count("\t") >= n_tabs for line in open_lines)
    if not is_well_quoted:
        # Cells pasted from a spreadsheet are quoted only if they have several lines.
        return are_whole_rows or not _LINES_WITHOUT_TAB.search(text)
    if not are_whole_rows:
        return False
    if open_lines:
        return True
    n_tabs += all(line.endswith("\t") for line in lines[1:])
    joining = [line for line in with_quotes if any(c.count('"') % 2 for c in line.split("\t"))]
    return bool(joining) and all(line.count("\t") <= n_tabs for line in joining)
