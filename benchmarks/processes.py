"""Running a command on one core, and measuring it."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

FARMAN = Path(sys.executable).with_name("farman")
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# A child's peak memory starts from its parent's, so a small process in between does the measuring.
_MEASURE = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float

    output: bytes  # up to its first 16 MB


def measure(*command: object, stdin: Path | None = None, statuses: tuple[int, ...] = (0,)) -> Cost:
    with Path(stdin or os.devnull).open("rb") as source, TemporaryFile() as sink:
        arguments = [sys.executable, "-IS", "-c", _MEASURE, *map(str, command)]
        ended = subprocess.run(
            arguments, stdin=source, stdout=sink, stderr=subprocess.PIPE, env=os.environ | _ONE_THREAD
        )
        if ended.returncode not in statuses:
            sys.exit(ended.stderr.decode())
        cpu_seconds, kilobytes = map(float, ended.stderr.split()[-2:])
        sink.seek(0)
        return Cost(cpu_seconds, kilobytes / 1024, sink.read(16 << 20))


def write_lines(path: Path, lines: object) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path
