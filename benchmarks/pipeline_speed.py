"""Time `symlink annotate` on one paper with the one-pass model and with the published pipeline.

    python benchmarks/pipeline_speed.py PAPER

Run it on an idle machine, after the pipeline has downloaded its encoder.
"""

import argparse

from timing import time_command


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paper")
    paper = parser.parse_args().paper
    print("| Model | Seconds | Peak MB |\n|---|--:|--:|")
    for model in ("joint", "paper"):
        timing = time_command(["annotate", paper, "--model", model, "--device", "cpu"])
        print(f"| `{model}` | {timing.seconds:.1f} | {timing.megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
