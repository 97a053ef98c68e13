"""Time a whole `symlink` process."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

ONE_PARAGRAPH = (
    "A gas at rest obeys \\[ p = n k T, \\] where $p$ is the pressure, $n$ the number density and $T$ the "
    "temperature. The vessel is kept at $T = 300$~K.\n"
)


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def time_command(arguments, *, budget=3.0):
    """The fastest of up to three runs; no more are started once `budget` seconds are spent."""
    timings = []
    while len(timings) < 3 and sum(timing.seconds for timing in timings) < budget:
        start = time.perf_counter()
        command = [sys.executable, "-m", "symlink_cli", *map(str, arguments)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode and arguments[0] != "check":
            raise SystemExit(f"failed: {' '.join(command)}")
        timings.append(Timing(time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(timings)
