import random

import pytest

from symlink_cli.runtime.batches import group_by_length
from symlink_cli.runtime.folders import open_model
from symlink_cli.runtime.vocabulary import Token
from symlink_cli.runtime.windows import pack_windows


@pytest.fixture(scope="module")
def vocabulary():
    return open_model("joint").vocabulary()


def test_no_token_is_lost_and_no_window_is_too_long(vocabulary):
    rng = random.Random(0)
    for _ in range(50):
        offsets = iter(range(10_000))
        sentences = [
            [Token(at := next(offsets), at + 1, rng.choice(["a", "thermocouples"])) for _ in range(size)]
            for size in rng.choices([0, 1, 5, 60], k=6)
        ]
        windows = pack_windows(sentences, vocabulary, max_pieces=24, overlap=8)
        assert all(2 < len(window) <= 24 for window in windows)
        read = {int(start) for window in windows for start in window.starts[1:-1]}
        assert read == {token.start for sentence in sentences for token in sentence}


def test_a_window_ends_at_a_sentence(vocabulary):
    sentences = [[Token(at, at + 1, "a") for at in range(start, start + 4)] for start in (0, 4, 8)]
    windows = pack_windows(sentences, vocabulary, max_pieces=12, overlap=3)
    assert [(window.start, window.end) for window in windows] == [(0, 8), (8, 12)]
    assert windows[0].cover(2, 5) == (3, 5)
    assert windows[1].cover(2, 5) is None


def test_batches_hold_examples_of_like_length():
    assert group_by_length([50, 3, 200, 4, 50], 100) == [[1, 3], [0, 4], [2]]
