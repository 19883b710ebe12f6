import logging
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from farman.cli.main import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets."""
    folder = os.environ.get("FARMAN_DATA")
    if not folder:
        pytest.skip("set FARMAN_DATA to the folder of public data sets")
    return Path(folder).resolve()


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run `farman ...` in this process, and give its exit status, stdout and stderr."""

    def run(*arguments, stdin=b""):
        piped = tmp_path / ".stdin"
        piped.write_bytes(stdin.encode() if isinstance(stdin, str) else stdin)
        with piped.open(encoding="utf-8") as stream, pytest.raises(SystemExit) as ended:
            monkeypatch.setattr("sys.stdin", stream)
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=ended.value.code or 0, out=out, err=err)

    yield run
    logging.getLogger("farman").handlers.clear()
    logging.getLogger("farman").setLevel(logging.NOTSET)
