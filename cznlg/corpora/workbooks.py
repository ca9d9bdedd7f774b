"""Excel workbooks, with cells as Excel shows them."""

import datetime
import io
import re
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

from ..errors import InputError
from .files import MAX_BYTES

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
MAX_CELLS = 5_000_000
_DIGIT_MASK = re.compile(r"[0#][0# -]*")  # 000 00 and ### ### ###, for postcodes and phones
_LITERAL = r'(?:"[^"]*"|\[\$[^]]*\]|[ $£€])*'
_UNIT = re.compile(rf"({_LITERAL})[#0][#0,.]*({_LITERAL})")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_sheets(data: bytes, source: str) -> dict[str, list[list[str]]]:
    """The visible sheets that have any cells, each as rows of equal length."""
    import zipfile

    # Not through pandas, which drops the number formats that hold a postcode's leading zero.
    import openpyxl

    if data.startswith(_OLD_EXCEL):
        raise InputError(f"{source} is an old or password-protected workbook; save it as .xlsx")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{source} unpacks to over the limit of {MAX_BYTES // 10**6} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            typed = openpyxl.load_workbook(io.BytesIO(data))
            # Loading again for the results of formulas is only worth it where there are any.
            results = cache(lambda: openpyxl.load_workbook(io.BytesIO(data), data_only=True))
            sheets = {
                sheet.title: _read_sheet(sheet, results, source)
                for sheet in typed.worksheets
                if sheet.sheet_state == "visible"
            }
    except InputError:
        raise
    except Exception as error:  # openpyxl lets out whatever its zip and XML readers raise
        raise InputError(f"{source} is not a readable .xlsx workbook ({error})") from error
    sheets = {name: rows for name, rows in sheets.items() if rows}
    if not sheets:
        raise InputError(f"{source} is empty")
    return sheets


def _read_sheet(sheet: Any, results: Callable[[], Any], source: str) -> list[list[str]]:
    where = f"{source}, sheet {sheet.title}"
    if sheet.max_row * sheet.max_column > MAX_CELLS:
        raise InputError(f"{where} spans {sheet.dimensions}; the limit is {MAX_CELLS:,} cells")

    def read(cell: Any) -> str:
        if cell.data_type == "f":
            cell = results()[sheet.title][cell.coordinate]
            if cell.value is None and cell.data_type == "n":
                raise InputError(
                    f"{where}: the formula in {cell.coordinate} has no saved result; "
                    "open the workbook in a spreadsheet program and save it"
                )
        if cell.data_type == "e":
            raise InputError(f"{where}: the cell {cell.coordinate} holds the error {cell.value}")
        return _shown(cell)

    rows = [[read(cell) for cell in row] for row in sheet.iter_rows()]
    for merged in sheet.merged_cells.ranges:  # one MR beside several texts
        for row in rows[merged.min_row : merged.max_row]:
            row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    while rows and not any(rows[-1]):
        rows.pop()
    return rows


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return _number(value, cell.number_format or "")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "minutes").removesuffix(" 00:00")
    if isinstance(value, datetime.time):
        return f"{value.hour}:{value.minute:02}"
    return str(value)


def _number(value: float, number_format: str) -> str:
    # Excel turns a typed "1200 Kč" or "20%" into a number, and moves the rest to its format.
    positive = re.sub(r"[_*].|\\", "", number_format.partition(";")[0])
    if positive.endswith("%"):
        return f"{value * 100:.15g}%"
    if unit := _UNIT.fullmatch(positive.strip()):
        before, after = (re.sub(r'"|\[\$|(-\w+)?\]', "", part) for part in unit.groups())
        if before or after:
            return f"{before}{value:.15g}{after}"
    mask = re.sub(r'[\\"]', "", number_format.rpartition(";")[2])
    if value <= 0 or value != int(value) or not _DIGIT_MASK.fullmatch(mask):
        return f"{value:.15g}"
    digits = list(str(int(value)).zfill(mask.count("0")))
    shown = [sign if sign not in "0#" else digits.pop() if digits else "" for sign in mask[::-1]]
    return "".join(digits + shown[::-1]).strip(" -")
