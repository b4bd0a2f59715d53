"""Writes protobuf from a kernel. Through the library, an observation's units cost more than all the rest of a step."""

from collections import namedtuple
from typing import Any, NamedTuple

import numpy as np

from gamedata.tables import Array
from sim.jit import inlined, kernel

_VARINT, _SIZED, _FIXED32 = 0, 2, 5
_SIZE_BYTES = 3  # a message's size is padded to this, since it is written last


class Page(NamedTuple):
    data: Array
    end: Array  # one number, which goes on counting when `data` is full


def fields_of(message: Any) -> Any:
    """A message type's field numbers by name, in a form that kernels can read."""
    numbers = {field.name: field.number for field in message.DESCRIPTOR.fields}
    return namedtuple("Fields", numbers)(**numbers)


@inlined
def _byte(page: Page, value: int) -> None:
    page.data[min(page.end[0], len(page.data) - 1)] = value
    page.end[0] += 1


@kernel
def _varint(page: Page, value: int) -> None:
    while value > 127:
        _byte(page, value & 127 | 128)
        value >>= 7
    _byte(page, value)


@kernel
def put(page: Page, field: int, value: int) -> None:
    """An integer, flag or enum that is not negative. Zero is left out."""
    if value:
        _varint(page, field << 3 | _VARINT)
        _varint(page, int(value))


@kernel
def put_float(page: Page, field: int, value: float) -> None:
    if value:
        _varint(page, field << 3 | _FIXED32)
        bits = int(np.float32(value).view(np.uint32))
        for shift in range(0, 32, 8):
            _byte(page, bits >> shift & 255)


@kernel
def begin(page: Page, field: int) -> int:
    """Opens a message within a message. Pass the result to `finish`."""
    _varint(page, field << 3 | _SIZED)
    page.end[0] += _SIZE_BYTES
    return page.end[0]


@kernel
def finish(page: Page, start: int) -> None:
    end = page.end[0]
    page.end[0] = start - _SIZE_BYTES
    for index in range(_SIZE_BYTES):
        _byte(page, (end - start) >> 7 * index & 127 | 128 * (index < _SIZE_BYTES - 1))
    page.end[0] = end
