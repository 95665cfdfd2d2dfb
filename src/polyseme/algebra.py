"""The few operations on arrays that several layers share."""

import itertools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from polyseme.threads import one_blas_thread

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Array: TypeAlias = NDArray[Any]
Row = TypeVar("Row", bound=tuple[Any, ...])


def as_tuples(kind: type[Row], *columns: Iterable[object]) -> list[Row]:
    """Make named tuples of columns, with no call into Python for each."""
    return list(map(tuple.__new__, itertools.repeat(kind), zip(*columns, strict=True)))


def sum_sparse(matrices: Iterable["csr_array"]) -> "csr_array":
    """Add one or more matrices as a binary counter would, so that each entry is copied seldom."""
    stack: list[csr_array] = []
    for matrix in matrices:
        while stack and stack[-1].nnz <= 2 * matrix.nnz:
            matrix = stack.pop() + matrix
        stack.append(matrix)
    return sum(stack[-2::-1], stack[-1])


def largest_per_row(matrix: "csr_array", count: int) -> "csr_array":
    """Keep each row's `count` largest entries, and any that tie with the last of them."""
    matrix = matrix.copy()
    for row in np.flatnonzero(np.diff(matrix.indptr) > count).tolist():
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[values < np.partition(values, -count)[-count]] = 0
    matrix.eliminate_zeros()
    return matrix


def softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Array = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def unit(vectors: Array) -> Array:
    """Scale each vector to length 1. A zero vector stays zero."""
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def steady_product(left: Array, right: Array) -> Array:
    """BLAS rounds a row by its place among the others, so multiply with digits to spare."""
    with one_blas_thread():
        product: Array = np.matmul(left, right, dtype=np.float64).astype(np.float32)
    return product
