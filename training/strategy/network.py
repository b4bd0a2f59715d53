"""Fits the convolutional network with PyTorch. Nothing else imports it, and play does not need it."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gamedata.tables import Array
from models.convolutions import LEAK, stride_of
from models.qmodel import Layers
from world.planes import PLANES, planes_of
from world.situation import Situation

WIDTHS, SIZES = (24, 24, 24, 24), (1, 3, 3, 1, 1)


@dataclass(frozen=True)
class Schooling:
    epochs: int
    learning_rate: float
    weight_decay: float
    dropout: float  # the share of the planes that is hidden from each sample
    batch: int = 256


@dataclass(frozen=True)
class Inputs:
    local: Tensor  # (sample, row, column, plane)
    whole: Tensor

    @classmethod
    def of(cls, situations: Iterable[Situation]) -> "Inputs":
        return cls(*(torch.from_numpy(np.array(part)) for part in zip(*map(planes_of, situations), strict=True)))

    def __len__(self) -> int:
        return len(self.whole)

    def take(self, which: Tensor | Array) -> "Inputs":
        return Inputs(self.local[which], self.whole[which])


class Network(nn.Module):
    def __init__(self, outputs: int) -> None:
        super().__init__()
        shapes = zip(pairwise((len(PLANES), *WIDTHS, outputs)), SIZES, strict=True)
        self.convolutions = nn.ModuleList(nn.Conv2d(*ends, size, stride_of(size), size // 2) for ends, size in shapes)

    def forward(self, local: Tensor, whole: Tensor) -> Tensor:
        """The first layer is 1x1, so a plane that is the same everywhere need be weighed only once."""
        first, *rest = self.convolutions
        of_local, of_whole = first.weight[:, :, 0, 0].split([local.shape[-1], whole.shape[-1]], dim=1)
        signal = (local @ of_local.T + (whole @ of_whole.T + first.bias)[:, None, None]).permute(0, 3, 1, 2)
        for convolution in rest:
            signal = convolution(functional.leaky_relu(signal, LEAK))
        return signal.mean(dim=(2, 3))

    @torch.no_grad()
    def logits(self, inputs: Inputs) -> Array:
        parts = zip(inputs.local.split(1024), inputs.whole.split(1024), strict=True)
        return torch.cat([self(local.float(), whole.float()) for local, whole in parts]).numpy()

    @property
    def layers(self) -> Layers:
        return tuple(
            (one.weight.detach().permute(2, 3, 1, 0).numpy().copy(), one.bias.detach().numpy().copy())
            for one in self.convolutions
        )


def fit(inputs: Inputs, targets: Array, schooling: Schooling, seed: int, start: Layers = ()) -> Network:
    """`targets` are (sample, output) chances times the sample's weight, with NaN for an output that is not on offer.
    Each batch is turned or mirrored in one of the eight ways. `start` gives the first layers their weights."""
    torch.manual_seed(seed)
    network, wanted = Network(targets.shape[1]), torch.from_numpy(targets).float()
    for convolution, (weights, biases) in zip(network.convolutions, start, strict=False):
        convolution.load_state_dict({"weight": torch.tensor(weights).permute(3, 2, 0, 1), "bias": torch.tensor(biases)})
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=schooling.weight_decay)
    steps = schooling.epochs * ceil(len(inputs) / schooling.batch)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, schooling.learning_rate, steps + 1)
    for _ in range(schooling.epochs):
        for chosen in torch.randperm(len(inputs)).split(schooling.batch):
            batch, way = inputs.take(chosen), int(torch.randint(8, ()))
            local = (batch.local.flip(1) if way % 2 else batch.local).rot90(way // 2, (1, 2))
            scores = network(local.float(), functional.dropout(batch.whole.float(), schooling.dropout))
            target = wanted[chosen]
            loss = functional.cross_entropy(scores.masked_fill(target.isnan(), -1e4), target.nan_to_num())
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return network
