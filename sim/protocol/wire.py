"""Writes many protobuf messages of one kind at once, from columns. Setting their fields one by one is five times slower.

Each message is a column of a grid of bytes, with a mask of those that are kept. A field that is zero is left out.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from google.protobuf.descriptor import Descriptor, FieldDescriptor

from gamedata.tables import Array

_VARINT, _SIZED, _FIXED32 = 0, 2, 5
_SHIFTS = np.arange(0, 63, 7)[:, None]


class Repeated(NamedTuple):
    """The entries of a repeated field. `parents` is ascending, and says which message each belongs to."""

    parents: Array
    values: Any  # an array, or the columns of a message


def _varints(values: Array, largest: int) -> Array:
    """All padded to the length of the largest, which protobuf allows."""
    if largest < 128:
        return values[None]
    groups = values.astype(np.int64) >> _SHIFTS[: -(-largest.bit_length() // 7)] & 127
    groups[:-1] |= 128
    return groups


def _key(field: FieldDescriptor, kind: int) -> list[int]:
    key = field.number << 3 | kind
    return [key] if key < 128 else [key & 127 | 128, key >> 7]


class _Grid:
    def __init__(self, count: int) -> None:
        self.count = count
        self.parts: list[tuple[list[int], Array, Array]] = []  # a key, the bytes after it, and which of them are kept

    def add(self, field: FieldDescriptor, values: Any) -> None:
        if isinstance(values, Repeated):
            self._add_repeated(field, values)
        elif isinstance(values, Mapping):
            inner = _Grid(self.count)
            for name, column in values.items():
                inner.add(field.message_type.fields_by_name[name], column)
            cells, kept = inner.join()
            size = kept.sum(axis=0)
            self.parts += [(_key(field, _SIZED), _varints(size, len(cells)), size > 0), ([], cells, kept)]
        elif (present := values != 0).any():
            if field.type == FieldDescriptor.TYPE_FLOAT:
                self.parts.append((_key(field, _FIXED32), values.astype("<f4")[:, None].view(np.uint8).T, present))
            else:
                self.parts.append((_key(field, _VARINT), _varints(values, int(values.max())), present))

    def _add_repeated(self, field: FieldDescriptor, entries: Repeated) -> None:
        parents, flat = entries.parents, _Grid(len(entries.parents))
        if not flat.count:
            return
        flat.add(field, entries.values)
        places = np.arange(flat.count) - np.searchsorted(parents, parents)
        both = []
        for part in flat.join():
            spread = np.zeros((places.max() + 1, len(part), self.count), part.dtype)
            spread[places, :, parents] = part.T
            both.append(spread.reshape(-1, self.count))
        self.parts.append(([], both[0], both[1]))

    def join(self) -> tuple[Array, Array]:
        rows = sum(len(key) + len(body) for key, body, _ in self.parts)
        cells, kept, row = np.empty((rows, self.count), np.uint8), np.empty((rows, self.count), bool), 0
        for key, body, present in self.parts:
            kept[row : row + len(key) + len(body)] = present
            for byte in key:
                cells[row], row = byte, row + 1
            cells[row : row + len(body)], row = body, row + len(body)
        return cells, kept


def write(parent: Descriptor, name: str, count: int, columns: Mapping[str, Any]) -> bytes:
    """A `parent` message whose repeated field `name` has `count` entries. Integers must not be negative."""
    grid = _Grid(count)
    grid.add(parent.fields_by_name[name], columns)
    cells, kept = grid.join()
    return cells.T[kept.T].tobytes()
