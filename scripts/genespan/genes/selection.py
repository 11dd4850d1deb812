"""Column subset selection: a few real genes from which all can be rebuilt.

Genes are chosen on the covariance XᵀX + N, where the diagonal N is a share of each gene's
variance. That is a ridge: it keeps the choice from leaning on chance fits when samples are few.
"""

from collections.abc import Sequence

import numpy as np

RIDGE_SAMPLES = 10.0
SWAP_SIZES = (5, 10, 20, 50, 100, 200, 500)
SWAP_PASSES = 3
LARGEST_COVARIANCE = 3000


class _Panel:
    """The chosen genes, and what each other gene would add: `energy / length`.

    With R the covariance left after the panel, `length` is R[j, j] and `energy` is ‖R[:, j]‖².
    """

    def __init__(self, centred: np.ndarray, ridge: float) -> None:
        self.centred = centred
        tall = len(centred) > centred.shape[1] / 2 and centred.shape[1] <= LARGEST_COVARIANCE
        self.covariance = centred.T @ centred if tall else None
        self.variance = np.sum(centred**2, axis=0)
        self.noise = (ridge + 1e-9) * self.variance + np.finfo(float).tiny
        if self.covariance is None:
            energy = np.sum(centred * (centred @ centred.T @ centred), axis=0)
        else:
            energy = np.sum(self.covariance**2, axis=0)
        self.length = self.variance + self.noise
        self.energy = energy + self.length**2 - self.variance**2
        self.genes: list[int] = []
        self.rows = np.empty((0, len(self.length)))

    def _times(self, vector: np.ndarray) -> np.ndarray:
        if self.covariance is None:
            return (self.centred @ vector) @ self.centred + self.noise * vector
        return self.covariance @ vector + self.noise * vector

    def _explained(self, products: np.ndarray) -> np.ndarray:
        return np.linalg.solve(self.rows[:, self.genes], products) @ self.rows

    def _update(self, row: np.ndarray, gene: int, sign: int) -> None:
        """Take a gene's direction out of R, or put it back. The panel does not hold it now."""
        direction = row - self._explained(row[self.genes])
        direction /= np.sqrt(direction[gene])
        image = self._times(direction) - self._explained(self.rows @ direction)
        self.energy += sign * direction * (direction * (direction @ direction) - 2 * image)
        self.length -= sign * direction**2

    def add(self, gene: int) -> None:
        row = self._times(np.eye(1, len(self.length), gene)[0])
        self._update(row, gene, 1)
        self.genes.append(gene)
        self.rows = np.vstack([self.rows, row])

    def remove(self, gene: int) -> None:
        position = self.genes.index(gene)
        row, self.rows = self.rows[position], np.delete(self.rows, position, axis=0)
        del self.genes[position]
        self._update(row, gene, -1)

    def best(self, allowed: np.ndarray) -> int:
        gains = np.where(allowed, self.energy / np.maximum(self.length, self.noise), -np.inf)
        gains[self.genes] = -np.inf
        return int(gains.argmax())


def select_panel(
    centred: np.ndarray,
    size: int,
    include: Sequence[int] = (),
    exclude: Sequence[int] = (),
    *,
    ridge_samples: float = RIDGE_SAMPLES,
    swap_passes: int = SWAP_PASSES,
) -> np.ndarray:
    """Genes in order of choice, the included ones first.

    Swaps improve the panel at several sizes on the way and leave the smaller panels alone, so
    every prefix is a good panel too.
    """
    panel = _Panel(centred, ridge_samples / len(centred))
    allowed = panel.variance > 0
    allowed[list(exclude)] = False
    for gene in include:
        allowed[gene] = True
        panel.add(gene)
    size = min(size, int(allowed.sum()))
    for stage in (*(stage for stage in SWAP_SIZES if stage < size), size):
        settled = len(panel.genes)
        while len(panel.genes) < stage:
            panel.add(panel.best(allowed))
        for _ in range(swap_passes):
            before = panel.genes[settled:]
            for gene in before:
                panel.remove(gene)
                panel.add(panel.best(allowed))
            if panel.genes[settled:] == before:
                break
        # Put the stage's genes back in greedy order.
        chosen = np.isin(np.arange(len(allowed)), panel.genes[settled:])
        for gene in panel.genes[settled:]:
            panel.remove(gene)
        for _ in range(chosen.sum()):
            panel.add(panel.best(chosen))
    return np.array(panel.genes, dtype=int)
