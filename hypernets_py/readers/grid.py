"""A file's cells as text, before it is known where the table is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Grid:
    """Rows of text, and the line of each in its file. A blank line is a row of no cells.

    A workbook has no `delimiter`. With `spaced_delimiters`, a space follows each, as in prose.
    """

    rows: list[list[str]]
    lines: list[int]
    delimiter: str | None = None
    quoted_header: bool = False
    spaced_delimiters: bool = False

    def preview(self, i: int) -> str:
        """The start of row `i`, for a message."""
        text = ", ".join(cell.strip() for cell in self.rows[i] if cell.strip())
        return repr(text if len(text) <= 50 else text[:47] + "...")


def n_filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())
