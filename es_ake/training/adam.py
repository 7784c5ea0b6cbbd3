"""Adam (Kingma and Ba 2015): steps that follow the recent gradients, scaled by how large those have been."""

import numpy as np

from es_ake.numeric.jit import Array

_SQUARES_KEPT = 0.99


class Adam:
    """Moves one array of parameters, in place."""

    def __init__(self, parameters: Array, momentum: float, floor: float) -> None:
        """A gradient far below `floor` hardly moves its parameter."""
        self._parameters, self._momentum, self._floor = parameters, momentum, floor
        self._mean, self._square, self._steps = np.zeros_like(parameters), np.zeros_like(parameters), 0

    def step(self, gradient: Array, size: float) -> None:
        """Go downhill."""
        self._steps += 1
        self._mean += (1 - self._momentum) * (gradient - self._mean)
        self._square += (1 - _SQUARES_KEPT) * (gradient * gradient - self._square)
        size *= (1 - _SQUARES_KEPT**self._steps) ** 0.5
        self._parameters -= size * self._mean / (np.sqrt(self._square) + self._floor)
