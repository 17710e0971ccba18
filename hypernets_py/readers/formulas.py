"""Keep text from running as a formula when a CSV file is opened in a spreadsheet.

Such a cell is written behind an apostrophe, which `read_table` takes off again. A cell that
already looks guarded gets one more, so every text comes back as it was.
"""

import re

_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_SIGNED_NUMBER = re.compile(r"'*[+-]\d+(?:\.\d+)?")


def guard(text: str) -> str:
    """Return `text` as it is safe to write to a CSV file."""
    return "'" + text if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def has_guarded_cells(text: str, delimiter: str) -> bool:
    """A quick look at a whole file, which spares most files a look at each cell."""
    return bool(re.search(rf"""'(?<![^\r\n"{re.escape(delimiter)}]'){_FORMULA.pattern}""", text))


def unguard(cell: str) -> str:
    """Undo `guard`."""
    return cell[1:] if cell.startswith("'") and guard(cell[1:]) == cell else cell
