"""NumPy inference for a fully convolutional network: convolutions, leaky ReLU, global average and softmax."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gamedata.tables import Array
from models.qmodel import Layers

LEAK = 0.1


def stride_of(size: int) -> int:
    """A kernel that is wider than 1 halves the planes."""
    return min(size, 2)


def logits(layers: Layers, planes: Array) -> Array:
    """`planes` are (row, column, plane), of any size. Weights are (size, size, inputs, outputs)."""
    signal = planes.astype(np.float32)
    for index, (weights, biases) in enumerate(layers):
        size, step = len(weights), stride_of(len(weights))
        signal = np.maximum(signal, LEAK * signal) if index else signal
        padded = np.pad(signal, ((size // 2,) * 2, (size // 2,) * 2, (0, 0)))
        windows = sliding_window_view(padded, (size, size), axis=(0, 1))[::step, ::step]
        signal = np.tensordot(windows, weights, ((3, 4, 2), (0, 1, 2))) + biases
    return signal.mean(axis=(0, 1))
