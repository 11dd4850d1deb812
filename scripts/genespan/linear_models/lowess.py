"""Robust locally weighted regression (Cleveland 1979)."""

from dataclasses import dataclass

import numpy as np

ROBUST_ROUNDS = 3
# Lines are fitted at points this share of the range apart, and joined by interpolation.
SPACING = 0.01


@dataclass(frozen=True)
class Trend:
    """Straight between its points, and level beyond them."""

    x: np.ndarray
    y: np.ndarray

    def at(self, x: np.ndarray) -> np.ndarray:
        return np.interp(x, self.x, self.y)


def _anchors(x: np.ndarray) -> np.ndarray:
    spacing, anchors = SPACING * (x[-1] - x[0]), [x[0]]
    while anchors[-1] < x[-1]:
        following, beyond = np.searchsorted(x, [anchors[-1], anchors[-1] + spacing], side="right")
        anchors.append(x[max(following, beyond - 1)])
    return np.array(anchors)


def _taper(distance: np.ndarray, reach: float, power: int) -> np.ndarray:
    """Bisquare or tricube weights, flat within a thousandth of either end as in R's lowess."""
    weights = (1 - (distance / (reach or 1)) ** power) ** power
    weights[distance > 0.999 * reach] = 0
    weights[distance <= 0.001 * reach] = 1
    return weights


def _local_line(offsets: np.ndarray, y: np.ndarray, weights: np.ndarray, extent: float) -> float:
    """The height at offset 0 of a weighted line; a level where the points do not spread."""
    if not weights.any():
        return y[np.argmin(np.abs(offsets))]
    weights = weights / weights.sum()
    centre = weights @ offsets
    moments = weights * (offsets - centre)
    spread = moments @ (offsets - centre)
    slope = moments @ y / spread if spread > (0.001 * extent) ** 2 else 0
    return weights @ y - slope * centre


def lowess(x: np.ndarray, y: np.ndarray, span: float = 0.5) -> Trend:
    """The trend of y on x. Each local line is fitted to the nearest `span` of the points."""
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    anchors, neighbours = _anchors(x), min(max(int(span * len(x) + 1e-7), 2), len(x))
    windows = []
    for anchor in anchors:
        distance = np.abs(x - anchor)
        reach = np.partition(distance, neighbours - 1)[neighbours - 1]
        near = np.flatnonzero(distance <= reach)
        window = slice(near[0], near[-1] + 1)
        windows.append((window, x[window] - anchor, _taper(distance[window], reach, 3)))
    trust = np.ones(len(x))
    for _ in range(ROBUST_ROUNDS + 1):
        heights = [
            _local_line(offsets, y[window], closeness * trust[window], x[-1] - x[0])
            for window, offsets, closeness in windows
        ]
        misses = np.abs(y - np.interp(x, anchors, heights))
        reach = 6 * np.median(misses)
        if reach <= 1e-7 * misses.mean():
            break
        trust = _taper(misses, reach, 2)
    return Trend(anchors, np.array(heights))
