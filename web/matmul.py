"""Runs in the browser, and gives the picture network the product of `matmul.c`."""

import ctypes
from pathlib import Path

import numpy as np

from mazeway.recognize.picture import network

LIBRARY = ctypes.CDLL(str(Path(__file__).with_name("libmatmul.so")))
LIBRARY.multiply.argtypes = [ctypes.c_void_p] * 3 + [ctypes.c_int] * 3
LIBRARY.multiply.restype = None


def multiply(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    (rows, inner), cols = left.shape, right.shape[1]
    if rows % 4 or cols % 8:
        return left @ right
    left, right = (np.ascontiguousarray(each, np.float32) for each in (left, right))
    out = np.empty((rows, cols), np.float32)
    LIBRARY.multiply(left.ctypes.data, right.ctypes.data, out.ctypes.data, rows, inner, cols)
    return out


network.multiply = multiply
