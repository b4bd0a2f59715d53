"""A network over named features, and its file: an .npz without pickle. It is a perceptron, or else convolutional."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gamedata.mistakes import Mistake
from gamedata.tables import Array
from models.files import open_arrays, write_arrays

FORMAT = 1
LARGEST_FILE = 64 << 20  # bytes, unpacked; the shipped model is under 1 MB
SHIPPED = Path(__file__).with_name("combat.npz")

Layers = tuple[tuple[Array, Array], ...]  # weights and biases


def relu(signal: Array) -> Array:
    return np.maximum(signal, 0, out=signal)


def forward(layers: Layers, rows: Array, between: Callable[[Array], Array] = relu) -> Array:
    signal = rows.reshape(-1, rows.shape[-1])
    for index, (weights, biases) in enumerate(layers):
        signal = (between(signal) if index else signal) @ weights
        signal += biases
    return signal.reshape(*rows.shape[:-1], signal.shape[-1])


def name_layers(layers: Layers, prefix: str = "") -> dict[str, Array]:
    return {
        f"{prefix}{part}{index}": array
        for index, layer in enumerate(layers)
        for part, array in zip(("weights", "biases"), layer, strict=True)
    }


def find_layers(arrays: Mapping[str, Array], prefix: str = "") -> Layers:
    depth = sum(name.startswith(f"{prefix}weights") for name in arrays)
    with np.errstate(over="ignore"):
        return tuple(
            (arrays[f"{prefix}weights{n}"].astype("f4"), arrays[f"{prefix}biases{n}"].astype("f4"))
            for n in range(depth)
        )


@dataclass(frozen=True, eq=False)
class QModel:
    features: tuple[str, ...]
    layers: Layers
    training: dict[str, Any]  # how it was made

    @property
    def outputs(self) -> int:
        return len(self.layers[-1][1])

    @property
    def is_convolutional(self) -> bool:
        return self.layers[0][0].ndim == 4

    def predict(self, rows: Array) -> Array:
        return forward(self.layers, rows)

    def save(self, path: Path) -> None:
        about = {"format": FORMAT, "features": self.features, "training": json.dumps(self.training)}
        write_arrays(path, about | name_layers(self.layers))

    @classmethod
    def load(cls, path: Path) -> "QModel":
        with open_arrays(path, "model file", LARGEST_FILE) as file:
            if (version := int(file["format"])) != FORMAT:
                raise Mistake(f"the model file {path} has format {version}; this release reads format {FORMAT}")
            model = cls(tuple(map(str, file["features"])), find_layers(file), dict(json.loads(str(file["training"]))))
        width, fits = len(model.features), bool(model.layers and model.features)
        for weights, biases in model.layers:
            kernels = ((1, 1), (3, 3), (5, 5)) if model.is_convolutional else ((),)
            fits &= biases.ndim == 1 and weights.shape[-2:] == (width, biases.size) and weights.shape[:-2] in kernels
            width = biases.size
        if not fits:
            raise Mistake(f"the layers in the model file {path} do not lead on from its features")
        if not all(np.isfinite(array).all() for layer in model.layers for array in layer):
            raise Mistake(f"the model file {path} has weights that are NaN or infinite")
        return model
