"""Time whole `symlink glossary` processes beside one fp32 pass of BERT-base over the same paragraphs.

    python benchmarks/speed.py PAPERS [--only NAME ...] [--bert-batches N]

PAPERS holds a folder for each paper. Run it on an idle machine.
"""

import argparse
import random
import statistics
import tempfile
import time
from pathlib import Path

from timing import ONE_PARAGRAPH, time_command

from symlink_cli import api
from symlink_cli.linking.passages import symbol_windows
from symlink_cli.runtime.batches import group_by_length


class Bert:
    """The baseline at its best: loaded already, on all cores, with paragraphs batched by length."""

    def __init__(self):
        import transformers

        self.tokenizer = transformers.AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
        self.model = transformers.AutoModel.from_pretrained("google-bert/bert-base-uncased").eval()
        self.seconds(["A first call sets up the kernels. " * 20], None)

    def seconds(self, texts, n_batches):
        """With `n_batches`, only that many random batches run, and their time is scaled by pieces."""
        import torch

        encoded = self.tokenizer(texts, truncation=True, max_length=512, return_overflowing_tokens=True)
        windows = encoded["input_ids"]
        groups = group_by_length([len(window) for window in windows], 1024)
        timed = random.Random(0).sample(groups, min(n_batches or len(groups), len(groups)))
        start = time.perf_counter()
        with torch.inference_mode():
            for group in timed:
                self.model(
                    **self.tokenizer.pad({"input_ids": [windows[at] for at in group]}, return_tensors="pt")
                )
        elapsed = time.perf_counter() - start
        return elapsed * sum(map(len, windows)) / sum(len(windows[at]) for group in timed for at in group)


def encoder_seconds(linker, paragraphs):
    windows = [
        w for p in paragraphs for w in symbol_windows(p, linker.vocabulary, linker.settings.max_pieces)
    ]
    start = time.perf_counter()
    for at in range(0, len(windows), 256):
        examples = [{"ids": window.ids, "features": window.features()} for window in windows[at : at + 256]]
        linker.backend_for(0).run("spans", examples)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path)
    parser.add_argument("--only", nargs="+", help="the papers to time; by default all")
    parser.add_argument("--bert-batches", type=int, help="time this many batches a paper and scale")
    arguments = parser.parse_args()
    papers = [path for path in sorted(arguments.papers.iterdir()) if path.is_dir()]
    papers = [path for path in papers if not arguments.only or path.name in arguments.only]

    with tempfile.TemporaryDirectory() as folder:
        paragraph = Path(folder, "one-paragraph.tex")
        paragraph.write_text(ONE_PARAGRAPH, encoding="utf-8")
        print(f"--help: {time_command(['--help']).seconds:.2f} s\n")
        # Before torch is imported: a child's peak memory starts from its parent's.
        timings = {path: time_command(["glossary", path, "--device", "cpu"]) for path in (paragraph, *papers)}
        linker, bert = api.load_model(device="cpu"), Bert()
        print("| Input | KB of text | Seconds | Peak MB | Encoder's share | BERT seconds | Times faster |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        ratios, shares = [], []
        for path, timing in timings.items():
            paragraphs = api.read(path).paragraphs
            texts = [paragraph.text for paragraph in paragraphs]
            baseline = bert.seconds(texts, arguments.bert_batches)
            ratios.append(baseline / timing.seconds)
            shares.append(encoder_seconds(linker, paragraphs) / timing.seconds)
            print(
                f"| {path.stem} | {sum(map(len, texts)) / 1000:.0f} | {timing.seconds:.2f} "
                f"| {timing.megabytes:.0f} | {shares[-1]:.0%} | {baseline:.1f} | {ratios[-1]:.1f} |",
                flush=True,
            )
    ratio, share = statistics.median(ratios[1:]), statistics.median(shares[1:])
    print(f"\nMedian over {len(papers)} papers: {ratio:.1f} times faster; the encoder takes {share:.0%}.")


if __name__ == "__main__":
    main()
