from itertools import pairwise, product

import pytest
import torch

from farman.training.neural.crf import crf_loss


def path_score(scores, path, transitions):
    moves = sum(transitions[a, b] for a, b in pairwise([-1, *path, -1]))
    return moves + sum(scores[at, tag] for at, tag in enumerate(path))


@pytest.mark.parametrize("spread", [1, 8])
def test_loss_and_gradients_match_enumeration(spread):
    torch.manual_seed(spread)
    lengths = [4, 1, 3, 2]
    scores = (spread * torch.randn(4, 4, 3)).requires_grad_()
    transitions = (spread * torch.randn(4, 4)).requires_grad_()
    tags = torch.randint(3, (4, 4))
    mask = torch.arange(4) < torch.tensor(lengths)[:, None]

    expected = torch.stack(
        [
            torch.stack([path_score(own, path, transitions) for path in product(range(3), repeat=length)]).logsumexp(0)
            - path_score(own, gold[:length].tolist(), transitions)
            for own, gold, length in zip(scores, tags, lengths, strict=True)
        ]
    )
    found = crf_loss(scores, tags, mask, transitions)

    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
    gradients = [torch.autograd.grad(loss.sum(), [scores, transitions]) for loss in (found, expected)]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)
