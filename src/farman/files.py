"""Writing a file so that an interruption never leaves half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from farman.errors import FarmanError

StrPath = str | os.PathLike[str]


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a temporary path with the same suffix; it becomes `path` only if the block ends well."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise FarmanError(f"{path}: this is a folder or a device. Give the name of a file.")
    draft = target.parent / f".{target.stem}.{os.urandom(4).hex()}{target.suffix}"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            if target.exists():
                draft.chmod(target.stat().st_mode & 0o777)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FarmanError(f"{path}: cannot write it ({error.strerror or error}). Choose another path.") from error
