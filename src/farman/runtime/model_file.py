"""The model file: a zip of a JSON manifest, safetensors and other plain files. Nothing in it is code."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
import orjson
from safetensors import numpy as safetensors

from farman.errors import FarmanError
from farman.files import StrPath, replacing
from farman.runtime.scorer import Stored
from farman.version import __version__

FORMAT_VERSION = 1
_MANIFEST, _ARRAYS = "manifest.json", "arrays.safetensors"
_DEFLATED_BYTES = 32 << 20  # larger members are neural weights, which barely shrink
_UNPACKED_BYTES, _UNPACKED_RATIO = 256 << 20, 20  # a file past both is refused unread


def write_model(stored: Stored, path: StrPath) -> None:
    """Arrays and files leave the tree, and are kept under their paths in it."""
    arrays: dict[str, np.ndarray] = {}
    files: dict[str, bytes] = {}

    def json_part(tree: Stored, prefix: str) -> Stored:
        rest = {}
        for name, value in tree.items():
            if isinstance(value, np.ndarray):
                arrays[prefix + name] = np.ascontiguousarray(value)
            elif isinstance(value, bytes):
                files[prefix + name] = value
            else:
                rest[name] = json_part(value, f"{prefix}{name}/") if isinstance(value, dict) else value
        return rest

    manifest = {"format": "farman", "format_version": FORMAT_VERSION} | json_part(stored, "")
    members = {_MANIFEST: orjson.dumps(manifest, default=list), _ARRAYS: safetensors.save(arrays), **files}
    with replacing(path) as draft, ZipFile(draft, "w") as archive:
        for name, content in members.items():
            member = ZipInfo(name)  # its date is fixed, so that one model is always the same bytes
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, ZIP_DEFLATED if len(content) < _DEFLATED_BYTES else ZIP_STORED)


@contextmanager
def reading_model(path: StrPath) -> Iterator[Stored]:
    """Yield a file's tree. Whatever goes wrong in using it means that the file is damaged, and is reported so."""
    try:
        with ZipFile(path) as archive:
            stored = _unpack(archive, path)
    except OSError as error:
        reason = error.strerror or error
        raise FarmanError(f"{path}: cannot open this model ({reason}). `farman train` makes one.") from error
    except (BadZipFile, zlib.error, EOFError) as error:
        raise FarmanError(f"{path}: not a farman model, or one that was cut short. Copy or train it again.") from error
    except FarmanError:
        raise
    except Exception as error:
        raise _damaged(path, error) from error
    try:
        yield stored
    except FarmanError:
        raise
    except Exception as error:
        raise _damaged(path, error) from error


def _damaged(path: StrPath, error: Exception) -> FarmanError:
    return FarmanError(f"{path}: this model is damaged ({type(error).__name__}: {error}). Copy or train it again.")


def _unpack(archive: ZipFile, path: StrPath) -> Stored:
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > max(_UNPACKED_BYTES, _UNPACKED_RATIO * Path(path).stat().st_size):
        raise FarmanError(f"{path}: unpacks to {unpacked >> 20} MB, far more than any model of its size.")
    stored = orjson.loads(archive.read(_MANIFEST)) if _MANIFEST in archive.namelist() else None
    if not isinstance(stored, dict) or stored.get("format") != "farman":
        raise FarmanError(f"{path}: not a farman model. Give a file that `farman train` wrote.")
    if stored["format_version"] > FORMAT_VERSION:
        raise FarmanError(
            f"{path}: saved by a newer farman, in model format {stored['format_version']}; "
            f"farman {__version__} reads up to format {FORMAT_VERSION}. Upgrade farman."
        )
    parts: dict[str, Any] = safetensors.load(archive.read(_ARRAYS))
    parts |= {name: archive.read(name) for name in archive.namelist() if name not in (_MANIFEST, _ARRAYS)}
    for name, part in parts.items():
        *branches, leaf = name.split("/")
        tree = stored
        for branch in branches:
            tree = tree[branch]
        tree[leaf] = part
    return stored
