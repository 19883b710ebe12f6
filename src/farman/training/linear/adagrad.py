"""The optimiser of both linear models."""

import numpy as np
from scipy import sparse

from farman.runtime.scorer import Floats

_DAMPING = 0.1  # keeps a weight's first steps in proportion to their errors


class Adagrad:
    """A weight matrix, changed only where an error is large enough to matter. That keeps it quick and sparse."""

    def __init__(self, shape: tuple[int, int], least_error: float) -> None:
        self.weights = np.zeros(shape, np.float32)
        self._squares = np.zeros(self.weights.size, np.float32)
        self._least_error = least_error

    def step(self, inputs: sparse.csr_array, errors: Floats, rate: float) -> None:
        """Descend along inputs.T @ errors."""
        by_column = errors.T
        columns, rows = np.nonzero(np.abs(by_column) > self._least_error)
        width = len(by_column)
        bounds = np.searchsorted(columns, np.arange(width + 1)).astype(np.int32)
        gradient = sparse.csr_array((by_column[columns, rows], rows.astype(np.int32), bounds), by_column.shape) @ inputs
        cells = gradient.indices * np.intp(width) + np.arange(width).repeat(np.diff(gradient.indptr))
        self._squares[cells] = squares = self._squares.take(cells) + gradient.data**2
        np.subtract.at(self.weights.reshape(-1), cells, rate * gradient.data / np.sqrt(squares + _DAMPING))


def batch_size(rows: int, largest: int) -> int:
    """Small data gets small batches, so that it still gets enough steps."""
    return min(largest, 1 + rows // 100)
