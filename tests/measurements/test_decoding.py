import numpy as np
import torch
from torchcrf import CRF

from symlink_cli.measurements.decoding import (
    MAX_WIDTH,
    likeliest_run,
    likeliest_span,
    span_tags,
    tagged_spans,
)


def test_the_best_path_is_that_of_the_crf_library():
    torch.manual_seed(0)
    crf = CRF(3, batch_first=True)
    crf.transitions.data.normal_()
    for _ in range(30):
        emissions = torch.randn(1, 12, 3)
        emissions[0, [0, -1], 0] = 100
        spans = tagged_spans(emissions[0].numpy(), crf.transitions.detach().numpy())
        assert (span_tags(12, spans) > 0).tolist() == [
            tag > 0 for tag in crf.decode(emissions, torch.ones(1, 12, dtype=bool))[0]
        ]


def test_spans_that_overlap_pool_their_probability():
    probabilities = np.zeros((10, MAX_WIDTH))
    probabilities[1, 0], probabilities[4, 2], probabilities[5, 1] = 0.4, 0.35, 0.25
    assert likeliest_span(probabilities, [])[0] == (4, 6)
    assert likeliest_span(probabilities, [(6, 7)]) == ((1, 1), 0.4)


def test_a_unit_is_one_run_of_characters():
    assert likeliest_run(np.array([-5, 3, -1, 4, -2])) == (1, 4)
    assert likeliest_run(np.array([-5, -1])) == (0, 0)
