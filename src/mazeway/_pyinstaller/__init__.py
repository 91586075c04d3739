"""The hook by which PyInstaller freezes a program that uses mazeway."""

from pathlib import Path


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]
