"""XᵀX of a sparse block, with each row of the result built while it sits in cache."""

import numpy as np
from scipy import sparse

from genespan.compiled import compiled

ROWS_AT_ONCE = 512


@compiled
def _accumulate(
    data: np.ndarray, indices: np.ndarray, pointers: np.ndarray, gram: np.ndarray
) -> None:
    for first in range(0, len(pointers) - 1, ROWS_AT_ONCE):
        last = min(first + ROWS_AT_ONCE, len(pointers) - 1)
        # Sort the entries by gene: for each, where it stands and where its sample's row ends.
        starts = np.zeros(len(gram) + 2, np.int64)
        for entry in range(pointers[first], pointers[last]):
            starts[indices[entry] + 2] += 1
        starts = np.cumsum(starts)
        spans = np.empty((starts[-1], 2), np.uint32)
        for sample in range(first, last):
            for entry in range(pointers[sample], pointers[sample + 1]):
                place = starts[indices[entry] + 1]
                spans[place, 0], spans[place, 1] = entry, pointers[sample + 1]
                starts[indices[entry] + 1] += 1
        for gene in range(len(gram)):
            row = gram[gene]
            for place in range(starts[gene], starts[gene + 1]):
                value = np.float64(data[spans[place, 0]])
                for other in range(np.uint64(spans[place, 0]), np.uint64(spans[place, 1])):
                    row[indices[other]] += value * data[other]


def upper_gram(block: sparse.csr_array) -> np.ndarray:
    """The upper triangle of blockᵀ·block; the rest is zero."""
    if not block.has_canonical_format:
        block = block.copy()
        block.sum_duplicates()
    gram = np.zeros((block.shape[1], block.shape[1]))
    indices = block.indices.astype(np.uint16)  # the Gram matrix's limit keeps genes below 2**16
    _accumulate(block.data, indices, block.indptr.astype(np.int64), gram)
    return gram
