"""The messages between the page and the server: JSON, followed by arrays as raw bytes.

A packet is the JSON's length in four bytes, the JSON `{"facts": ..., "arrays": [[name, type,
count], ...]}`, and then each array, starting at a multiple of 8 bytes. page/packet.js implements
the same format.
"""

import json
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import one_of

TYPES = {"uint8": "u1", "int32": "<i4", "float32": "<f4", "float64": "<f8"}


class Packet(NamedTuple):
    """One message: `facts` are sent as JSON, and `arrays` as raw bytes."""

    facts: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


def pack(packet: Packet) -> bytes:
    """Encode a packet. Its arrays are flattened."""
    listed = [[name, array.dtype.name, array.size] for name, array in packet.arrays.items()]
    head = json.dumps({"facts": packet.facts, "arrays": listed}, allow_nan=False).encode()
    parts = [len(head).to_bytes(4, "little") + head]
    for array in packet.arrays.values():
        parts.append(bytes(-len(parts[-1]) % 8))
        parts.append(array.astype(TYPES[array.dtype.name], copy=False).tobytes())
    return b"".join(parts)


def unpack(data: bytes) -> Packet:
    """Decode a packet, without copying its arrays."""
    offset = 4 + int.from_bytes(data[:4], "little")
    head = json.loads(data[4:offset])
    arrays = {}
    for name, kind, count in head["arrays"]:
        offset += -offset % 8
        arrays[name] = np.frombuffer(data, TYPES[one_of("a type", kind, TYPES)], count, offset)
        offset += arrays[name].nbytes
    return Packet(dict(head["facts"]), arrays)
