# Cython's pure-Python mode as mypy should see it: C numbers are Python numbers, and a pointer to
# a struct is the struct. generate.py adds the kernels' .pxd files to cimports/.

import builtins
from collections.abc import Callable
from typing import Any, Self, TypeAlias, TypeVar
from typing import final as final

_T = TypeVar("_T")

int: TypeAlias = builtins.int
uint: TypeAlias = builtins.int
longlong: TypeAlias = builtins.int
ulonglong: TypeAlias = builtins.int
Py_ssize_t: TypeAlias = builtins.int
bint: TypeAlias = builtins.int
double: TypeAlias = builtins.float
void: TypeAlias = None
p_void: TypeAlias = Any

class _Marker:
    def __call__(self, target: _T, /) -> _T: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *exc: object) -> None: ...

cclass: _Marker
cfunc: _Marker
gil: _Marker
inline: _Marker
nogil: _Marker
NULL: Any

def address(value: object, /) -> Any: ...
def cast(kind: type[_T], value: object, /) -> _T: ...
def declare(kind: type[_T], value: object = ..., /, *, visibility: str = ...) -> _T: ...
def exceptval(value: object = ..., *, check: bool = ...) -> Callable[[_T], _T]: ...
def sizeof(kind: object, /) -> builtins.int: ...
