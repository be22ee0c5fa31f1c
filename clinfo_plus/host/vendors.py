"""Private vendors folders, which show a loader the chosen drivers in the chosen order."""

import os
from collections.abc import Sequence
from pathlib import Path


def fill(folder: Path, libraries: Sequence[str]) -> None:
    """Loaders go by the order of readdir, which is known only once the files are there."""
    folder.mkdir(0o755, exist_ok=True)
    for number in range(len(libraries)):
        (folder / f"{number}.icd").touch(0o644)
    for name, library in zip(os.listdir(folder), libraries, strict=True):
        (folder / name).write_bytes(_line(library))


def show_only(libraries: Sequence[str], scratch: Path) -> None:
    """Make this process's loader, which has not yet looked for drivers, see only those."""
    fill(scratch / "vendors", libraries)
    # ROCm's loader, up to 6.1, joins this and a file's name with nothing between.
    os.environ["OCL_ICD_VENDORS"] = f"{scratch}/vendors/"
    # Unset, not empty: an empty one aborts the wheel's loader.
    os.environ.pop("OCL_ICD_FILENAMES", None)
    # The wheel's loader adds the drivers in this directory's .libs.
    os.environ["PYOPENCL_HOME"] = str(scratch)


def replace(folder: Path, libraries: Sequence[str]) -> None:
    """No loader may see half of it, and others may be making the same folder."""
    import shutil

    draft = folder.with_name(f".{folder.name}.{os.urandom(6).hex()}")
    try:
        fill(draft, libraries)
        for name in os.listdir(draft):
            with open(draft / name, "rb") as file:
                os.fsync(file.fileno())
        if folder.exists() and not holds(folder, libraries):
            shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    except OSError:
        if not holds(folder, libraries):
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def holds(folder: Path, libraries: Sequence[str]) -> bool:
    """A crash can empty a file, and a copy of a folder can have another order."""
    try:
        found = [(folder / name).read_bytes() for name in os.listdir(folder)]
    except OSError:
        return False
    return found == [*map(_line, libraries)]


def _line(library: str) -> bytes:
    return os.fsencode(library) + b"\n"
