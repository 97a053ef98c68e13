"""Time whole `symlink measure` processes beside `symlink glossary`. Run it on an idle machine.

Usage: python benchmarks/measure_speed.py PAPER...
"""

import argparse
from pathlib import Path

from timing import time_command


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("papers", type=Path, nargs="+")
    print("| Paper | `glossary`, s | `measure`, s | Ratio | `measure --format json`, s | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    for paper in parser.parse_args().papers:
        commands = (["glossary"], ["measure"], ["measure", "--format", "json"])
        base, *times = (time_command([*command, paper, "--device", "cpu"]).seconds for command in commands)
        print(f"| {paper.stem} | {base:.2f} |", *(f"{time:.2f} | {time / base:.1f} |" for time in times))


if __name__ == "__main__":
    main()
