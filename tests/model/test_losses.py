import math

import pytest
import torch
from torch.nn import functional

from thnet.model import losses


@pytest.mark.parametrize("seed", range(3))
def test_cosent_is_the_papers_formula(seed):
    generator = torch.Generator().manual_seed(seed)
    scores, labels = torch.rand(12, generator=generator), torch.randint(2, (12,), generator=generator)
    rows = list(zip(scores.tolist(), labels.tolist(), strict=True))
    total = sum(math.exp(20 * (s_i - s_j)) for s_i, y_i in rows for s_j, y_j in rows if y_i < y_j)
    assert losses.cosent(scores, labels).item() == pytest.approx(math.log(1 + total), rel=1e-5)


def test_cosent_of_a_batch_with_one_class_is_zero():
    scores = torch.tensor([0.1, 0.9], requires_grad=True)
    loss = losses.cosent(scores, torch.ones(2))
    loss.backward()
    assert (loss.item(), scores.grad.tolist()) == (0, [0, 0])


def test_cross_entropy_reads_only_each_pairs_own_task():
    logits = torch.tensor([[0.3, -1.0, 50.0, 2.0, 1.0], [40.0, 0.5, 0.1, 2.0, -1.0]])
    columns = torch.tensor([[1, 1, 0, 0, 0], [0, 0, 1, 1, 1]]).bool()
    targets = torch.tensor([[0.25, 0.75, 0, 0, 0], [0, 0, 0, 0, 1]])
    expected = functional.cross_entropy(logits[0, :2], targets[0, :2])
    expected += functional.cross_entropy(logits[1, 2:], torch.tensor(2))
    torch.testing.assert_close(
        losses.cross_entropy(losses.task_log_probabilities(logits, columns), targets), expected / 2
    )


def test_the_retrieval_loss_wants_paraphrases_nearest():
    firsts, same = torch.eye(3), torch.ones(3)
    assert losses.retrieval(torch.cat([firsts, firsts]), same) < 1e-3
    assert losses.retrieval(torch.cat([firsts, firsts.roll(1, 0)]), same) > 10
    assert losses.retrieval(torch.cat([firsts, firsts.roll(1, 0)]), 0 * same) == 0


def test_grouping_is_the_supervised_contrastive_loss():
    vectors = functional.normalize(torch.randn(6, 4, generator=torch.Generator().manual_seed(0)), dim=-1)
    groups = [0, 0, 0, 1, 1, 2]
    powers = (10 * vectors @ vectors.T).exp().fill_diagonal_(0)
    total = 0.0
    for i, group in enumerate(groups):
        partners = [j for j, other in enumerate(groups) if other == group and j != i]
        total -= sum(math.log(powers[i, j] / powers[i].sum()) / len(partners) for j in partners)
    assert losses.grouping(3 * vectors, torch.tensor(groups)).item() == pytest.approx(total / 6, rel=1e-5)
