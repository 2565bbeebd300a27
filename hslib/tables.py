"""Read named columns from a table as people really save it."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import charset_normalizer
import pandas as pd

from hslib.errors import HslibError

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
MAX_MEGABYTES = 200
HEADER_WITHIN = 20  # rows
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def read_columns(path: Path, names: list[str]) -> pd.DataFrame:
    """Return the named columns as text, indexed by row number, without empty rows.

    The header is the first row that holds all the names, in any letter case.
    """
    if path.suffix.lower() not in SUFFIXES:
        raise HslibError(f"{path.name}: save the table as one of {', '.join(SUFFIXES)}.")
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise HslibError(f"{path.name} is over the limit of {MAX_MEGABYTES} MB.")
    for reading in _readings(path):
        rows = enumerate(reading, start=1)
        with suppress(csv.Error):  # quotes make no sense under the wrong separator
            for _, cells in islice(rows, HEADER_WITHIN):
                header = [cell.strip().lower() for cell in cells]
                if set(names) <= set(header):
                    return _body(rows, header, names, path.name)
    raise HslibError(
        f"{path.name}: none of the first {HEADER_WITHIN} rows is a header "
        f"with the columns {' and '.join(names)}."
    )


def _readings(path: Path) -> Iterator[Iterable[list[str]]]:
    """Each way to cut the file into cells: a workbook's sheets, or a text's separators."""
    if path.suffix.lower() == ".xlsx":
        try:
            sheets = pd.read_excel(
                path, sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl"
            )
        except (zipfile.BadZipFile, KeyError) as error:
            raise HslibError(f"{path.name} is not a readable workbook.") from error
        yield from (sheet.to_numpy().tolist() for sheet in sheets.values())
        return
    text = charset_normalizer.from_path(path, threshold=10, cp_isolation=_ENCODINGS).best()
    if text is None:
        raise HslibError(f"{path.name}: the encoding is not recognised. Save it as UTF-8.")
    for separator in ",\t;|":
        yield csv.reader(io.StringIO(str(text), newline=""), delimiter=separator, strict=True)


def _body(
    rows: Iterator[tuple[int, list[str]]], header: list[str], names: list[str], file_name: str
) -> pd.DataFrame:
    for name in names:
        if header.count(name) > 1:
            raise HslibError(f"{file_name} has two columns called {name}: rename one.")
    positions = [header.index(name) for name in names]
    body = {}
    try:
        for number, cells in rows:
            if "".join(cells[len(header) :]).strip():
                raise HslibError(
                    f"{file_name}, row {number}: more cells than the header has. "
                    "A text that holds the separator must be in double quotes."
                )
            if "".join(cells).strip():
                body[number] = [cells[at] if at < len(cells) else "" for at in positions]
    except csv.Error as error:
        raise HslibError(
            f"{file_name}, after row {max(body, default=1)}: a double quote is left open or stands "
            "inside a quoted text without being doubled."
        ) from error
    if not body:
        raise HslibError(f"{file_name} has a header but no rows.")
    return pd.DataFrame.from_dict(body, orient="index", columns=names)
