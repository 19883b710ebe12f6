"""Which files of a folder or zip hold data, and what their names say of their split."""

import os
import re
import zipfile
from pathlib import Path

from farman.data.collector import SPLITS
from farman.data.source import Location
from farman.progress import log

Files = dict[str, Location]  # by their path inside the folder, with / between its parts

ROW_SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".yml", ".yaml", ".conll")
_DATA_SUFFIXES = (*ROW_SUFFIXES, ".txt", "/seq.in")


def files_under(folder: Path) -> Files:
    files: Files = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        paths = [Path(parent, name) for name in names]
        files |= {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}
    return _data_files(files)


def files_in(archive: zipfile.ZipFile) -> Files:
    root = zipfile.Path(archive)
    return _data_files({name: root / name for name in archive.namelist()})


def named_splits(folder: str, files: Files) -> dict[str, str]:
    """The split that each file is named for: `train/seq.in`, `dev.jsonl`, `de.test.conll`. Any other is train."""
    words = {path: reversed(re.split(r"[/. _-]", path.lower())) for path in files}
    named = {path: next((SPLITS[word] for word in words[path] if word in SPLITS), None) for path in files}
    if len(set(named.values()) - {None}) < 2:
        return {}  # alone, `test_drive.yml` is an intent's file
    held_out = [f"{path} ({split})" for path, split in named.items() if split in ("dev", "test")]
    log.info("%s: held out from training, by name: %s.", folder, ", ".join(held_out))
    return {path: split or "train" for path, split in named.items()}


def _data_files(files: Files) -> Files:
    shown = [path for path in sorted(files) if not any(map(_is_hidden, path.split("/")))]
    return {path: files[path] for path in shown if f"/{path}".lower().endswith(_DATA_SUFFIXES)}


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX"))
