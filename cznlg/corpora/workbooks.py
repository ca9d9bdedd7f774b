"""Excel workbooks, with cells as Excel shows them."""

import datetime
import io
import re
import warnings
from typing import Any

from ..errors import InputError
from .files import MAX_BYTES

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_DIGIT_MASK = re.compile(r"[0# -]*0[0# -]*")  # 00000 and 000 00, for postcodes and phones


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
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {
                sheet.title: _read_sheet(sheet)
                for sheet in workbook.worksheets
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


def _read_sheet(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # some programs write a wrong size, which would cut the sheet short
    rows = [[_shown(cell) for cell in row] for row in sheet.iter_rows()]
    while rows and not any(rows[-1]):
        rows.pop()
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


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
    if value != int(value):
        return f"{value:.15g}"
    digits = str(int(value))
    mask = re.sub(r'[\\"]', "", number_format.rpartition(";")[2])
    if value < 0 or not _DIGIT_MASK.fullmatch(mask):
        return digits
    remaining = list(digits.zfill(mask.count("0")))
    shown = [
        sign if sign not in "0#" else remaining.pop() if remaining else "" for sign in mask[::-1]
    ]
    return "".join(remaining + shown[::-1]).strip(" -")
