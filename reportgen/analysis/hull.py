"""The upper convex hull: the only cutoffs that any amounts can make the best."""

import heapq

import numpy as np

from reportgen.dataset import Array

MAX_CORNERS = 800


def upper_hull(x: Array, y: Array) -> tuple[Array, bool]:
    """The places of the corners, for ascending x, and whether the slightest ones were left out."""
    corners = {0, len(x) - 1}
    open_edges: list[tuple[float, int, int, int, Array]] = []
    flat = 1e-13 * float(np.abs(y).max())

    def examine(left: int, right: int, between: Array) -> None:
        if len(between) and x[right] > x[left]:
            height = y[between] - y[left] - (x[between] - x[left]) * ((y[right] - y[left]) / (x[right] - x[left]))
            peak = int(np.argmax(height))
            if height[peak] > flat:
                heapq.heappush(open_edges, (-height[peak], left, int(between[peak]), right, between[height > flat]))

    examine(0, len(x) - 1, np.arange(1, len(x) - 1))
    while open_edges and len(corners) < MAX_CORNERS:
        _, left, peak, right, between = heapq.heappop(open_edges)
        corners.add(peak)
        split = int(between.searchsorted(peak))
        examine(left, peak, between[:split])
        examine(peak, right, between[split + 1 :])
    return np.array(sorted(corners)), bool(open_edges)
