"""Excel workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from farman.data.collector import Collector
from farman.data.findings import FileError
from farman.data.formats.columns import Row, header_score, key
from farman.data.formats.table import HEAD_ROWS, Mangled, read_rows, rows_to_write
from farman.data.losses import Losses
from farman.data.source import Source
from farman.errors import FarmanError
from farman.progress import log
from farman.schema import Dataset

MAX_CELLS = 20_000_000  # a sheet is held as a full rectangle, out to its furthest cell
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,10})"[^>/]*+>')
_CHUNK = 1 << 22


def read(source: Source, archive: zipfile.ZipFile, collector: Collector) -> None:
    _check_area(source, archive)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.content))
        names = _sheet_names(workbook, collector)
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=True) for name in names]
    except (FileError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in the Rust reader is no Exception
        raise FileError(source.name, 0, f"cannot read this workbook ({str(error)[:200]!r}). Save it again.") from error
    scores = [header_score(list(islice(_rows(sheet), HEAD_ROWS)), collector.options) for sheet in sheets]
    filled = [sheet for sheet, score in zip(sheets, scores, strict=True) if sheet.end and score == max(scores)]
    if len(filled) > 1:
        found = ", ".join(repr(sheet.name) for sheet in filled)
        raise FileError(source.name, 0, f"this workbook has several sheets: {found}. Choose one with --sheet.")
    if filled:
        if unread := [repr(sheet.name) for sheet in sheets if sheet.end and sheet is not filled[0]]:
            log.info("%s: sheets not read: %s.", source.name, ", ".join(unread))
        read_rows(_rows(filled[0]), collector)


def _check_area(source: Source, archive: zipfile.ZipFile) -> None:
    for member in archive.namelist():
        if "worksheets/" in member:
            width = height = 0
            with archive.open(member) as xml:
                while chunk := xml.read(_CHUNK):
                    if cells := _FILLED_CELL.findall(chunk):
                        width = max(width, *map(_column_number, {column for column, _ in cells}))
                        height = max(height, int(cells[-1][1]))
            if width * height > MAX_CELLS:
                message = f"a sheet spans {height:,} rows and {width:,} columns, over the limit of {MAX_CELLS:,} cells."
                raise FileError(source.name, 0, f"{message} Delete any stray cell far from the rest.")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _sheet_names(workbook: CalamineWorkbook, collector: Collector) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    wanted = collector.options.sheet
    if not wanted or (collector.several_files and len(sheets) == 1):
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if names := [sheet.name for sheet in sheets if key(sheet.name) == key(wanted)]:
        return [wanted] if wanted in names else names
    found = ", ".join(repr(sheet.name) for sheet in sheets)
    raise FileError(collector.file, 0, f"no sheet is named {wanted!r}. Choose one of these with --sheet: {found}.")


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if not sheet.start:
        return
    margin = [""] * sheet.start[1]
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        merged.setdefault(top, []).append((column, bottom))
    carried: dict[int, tuple[str, int]] = {}  # a merged cell's text holds for each row that it spans
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for index, values in enumerate(rows):
        cells = margin + [value if type(value) is str else _text(value) for value in values]
        for column, bottom in merged.get(index, ()):
            if column < len(cells):
                carried[column] = cells[column], bottom
        if "".join(cells).strip():
            for column, (text, bottom) in carried.items():
                if index <= bottom:
                    cells[column] = text
            yield index + 1, cells


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return f"{value:.15g}"
    return Mangled(value.value if isinstance(value, CellError) else value)


def write(dataset: Dataset, path: Path, losses: Losses) -> None:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet("examples")
        # Formatted as text, a cell that starts with = + - or @ stays text even after a person edits it.
        as_text = workbook.add_format({"num_format": "@"})
        sheet.set_column(0, 0, 90, as_text)
        sheet.set_column(1, 1, 28, as_text)
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        for row, cells in enumerate(rows_to_write(dataset, losses)):
            for column, cell in enumerate(cells):
                if cell and sheet.write_string(row, column, cell):  # a status other than 0 is a refusal
                    limits = "XLSX holds 1,048,575 rows, and 32,767 characters in a cell"
                    raise FarmanError(f"{dataset[row - 1].place}: {limits}. Convert to CSV or JSONL.")
    path.write_bytes(content.getbuffer())
