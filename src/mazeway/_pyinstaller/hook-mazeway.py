"""PyInstaller cannot see what is imported by name, or what a compiled kernel imports."""

from pathlib import Path

import mazeway

PACKAGE = Path(mazeway.__file__).parent
# `collect_submodules` would import each package, and so fail on any whose extra is missing.
_modules = (path.relative_to(PACKAGE.parent).with_suffix("") for path in PACKAGE.rglob("*.py"))
_names = (".".join(module.parts).removesuffix(".__init__") for module in _modules)

hiddenimports = [name for name in _names if "_pyinstaller" not in name]
datas = [
    (str(PACKAGE / "recognize/picture/weights.npz"), "mazeway/recognize/picture"),
    (str(PACKAGE / "playground/page"), "mazeway/playground/page"),
]
