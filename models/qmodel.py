"""A multilayer perceptron with one output per action, and its file: an .npz without pickle."""

import json
import zipfile
import zlib
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from gamedata.mistakes import Mistake
from gamedata.tables import Array
from models.files import write_atomically

FORMAT = 1
LARGEST_FILE = 64 << 20  # bytes, unpacked; the shipped model is under 1 MB
SHIPPED = Path(__file__).with_name("terran.npz")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError, MemoryError)


@dataclass(frozen=True, eq=False)
class QModel:
    features: tuple[str, ...]
    layers: tuple[tuple[Array, Array], ...]  # weights and biases, with a ReLU between layers
    training: dict[str, Any]  # how it was made

    def predict(self, rows: Array) -> Array:
        signal = rows.reshape(-1, rows.shape[-1])
        for weights, biases in self.layers[:-1]:
            signal = np.maximum(signal @ weights + biases, 0)
        weights, biases = self.layers[-1]
        return (signal @ weights + biases).reshape(*rows.shape[:-1], len(biases))

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"format": FORMAT, "features": self.features, "training": json.dumps(self.training)}
        for index, (weights, biases) in enumerate(self.layers):
            arrays |= {f"weights{index}": weights, f"biases{index}": biases}
        content = BytesIO()
        np.savez_compressed(content, **arrays)
        write_atomically(path, content.getvalue())

    @classmethod
    def load(cls, path: Path, outputs: int) -> "QModel":
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > LARGEST_FILE:
                    raise Mistake(f"{path} is too large for a model file: it unpacks to over {LARGEST_FILE >> 20} MB")
            with np.load(path, allow_pickle=False) as file:
                if (version := int(file["format"])) != FORMAT:
                    raise Mistake(f"the model file {path} has format {version}; this release reads format {FORMAT}")
                depth = sum(name.startswith("weights") for name in file)
                layers = [(file[f"weights{n}"].astype("f4"), file[f"biases{n}"].astype("f4")) for n in range(depth)]
                model = cls(tuple(map(str, file["features"])), tuple(layers), json.loads(str(file["training"])))
        except OSError as error:
            raise Mistake(f"cannot read the model file {path}: {error.strerror}") from error
        except _DAMAGE as error:
            raise Mistake(f"{path} is not a model file, or is damaged: {error}") from error
        model._check(path, outputs)
        return model

    def _check(self, path: Path, outputs: int) -> None:
        width, fits = len(self.features), bool(self.layers and self.features)
        for weights, biases in self.layers:
            fits &= biases.ndim == 1 and weights.shape == (width, biases.size)
            width = biases.size
        if not fits or width != outputs:
            raise Mistake(f"the layers in the model file {path} do not lead from its features to {outputs} actions")
        if not all(np.isfinite(array).all() for layer in self.layers for array in layer):
            raise Mistake(f"the model file {path} has weights that are NaN or infinite")
