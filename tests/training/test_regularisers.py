import pytest
import torch
from torch import nn
from torch.distributions import Categorical, kl_divergence
from torch.nn import functional

from symlink_cli.training.regularisers import r3f, rdrop, symmetric_kl

TARGETS = torch.tensor([0, 2])


@pytest.fixture
def logits():
    return torch.randn(2, 2, 3, generator=torch.Generator().manual_seed(0)).unbind()


def test_symmetric_kl_is_the_mean_of_both_directions(logits):
    p, q = (Categorical(logits=side) for side in logits)
    assert symmetric_kl(*logits) == pytest.approx((kl_divergence(p, q) + kl_divergence(q, p)).mean() / 2)


def test_rdrop_fits_both_passes_and_charges_their_difference(logits):
    fit = sum(functional.cross_entropy(side, TARGETS) for side in logits) / 2
    loss = rdrop(iter(logits).__next__, nn.Identity(), TARGETS)
    assert loss == pytest.approx(fit + 0.7 * symmetric_kl(*logits))


def test_r3f_adds_noise_to_the_second_pass_alone():
    torch.manual_seed(0)
    embeddings, zeros, seen = nn.Identity(), torch.zeros(2, 5000), []

    def run():
        seen.append(embeddings(zeros))
        return seen[-1]

    r3f(run, embeddings, TARGETS)
    run()
    assert [float(rows.std()) for rows in seen] == [0, pytest.approx(1e-5, rel=0.05), 0]
