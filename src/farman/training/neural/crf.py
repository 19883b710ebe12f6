"""A linear-chain CRF's loss. Decoding is the runtime's job."""

import torch
from torch import Tensor


def crf_loss(scores: Tensor, tags: Tensor, mask: Tensor, transitions: Tensor) -> Tensor:
    """The negative log-likelihood of each sequence, (B,).

    `scores` is (B, T, K), `tags` and `mask` are (B, T), with padding on the right. `transitions` is (K + 1, K + 1),
    from row to column, and its last index is the sentence's edge.
    """
    return _log_partition(scores, mask, transitions) - _path_score(scores, tags, mask, transitions)


def _path_score(scores: Tensor, tags: Tensor, mask: Tensor, transitions: Tensor) -> Tensor:
    emitted = scores.gather(2, tags[..., None])[..., 0]
    moved = transitions[tags[:, :-1], tags[:, 1:]]
    last = tags.gather(1, mask.sum(1, keepdim=True) - 1)[:, 0]
    return (emitted * mask).sum(1) + (moved * mask[:, 1:]).sum(1) + transitions[-1, tags[:, 0]] + transitions[last, -1]


def _log_partition(scores: Tensor, mask: Tensor, transitions: Tensor) -> Tensor:
    # A step is a matrix product of probabilities, which is far cheaper than a log-sum-exp over (B, K, K).
    moves = transitions[:-1, :-1].exp()
    first, *rest = scores.unbind(1)
    alpha = transitions[-1, :-1] + first
    for emitted, live in zip(rest, mask.unbind(1)[1:], strict=True):
        top = alpha.detach().amax(1, keepdim=True)
        alpha = torch.where(live[:, None], ((alpha - top).exp() @ moves).log() + top + emitted, alpha)
    return (alpha + transitions[:-1, -1]).logsumexp(1)
