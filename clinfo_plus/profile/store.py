"""A profile on disk, with the files that live beside it."""

import contextlib
import json
import os
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from clinfo_plus.errors import InputError, LockedError, NoProfileError
from clinfo_plus.profile import document, files
from clinfo_plus.profile.model import Survey

HISTORY = 10

# The first line vouches for the JSON copy: a digest of the copy and the rest of the YAML. An edit
# to either breaks it, and readers then parse the YAML.
_SEAL = b"# Written by clinfo-plus; see clinfo-plus-profile(5). Checksum: %s"

# Raw samples by device id, then by the step that took them.
Samples = Mapping[str, Mapping[str, Any]]


class DamagedProfileError(InputError):
    """The file is no profile of any release."""


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.sealed = False  # whether the last read found the file and its copy as we wrote them

    def beside(self, suffix: str) -> Path:
        """The companion of profile.yaml that is named profile<suffix>."""
        stem = self.path.stem if self.path.suffix in (".yaml", ".yml") else self.path.name
        return self.path.parent / (stem + suffix)

    def owns(self, path: Path) -> bool:
        """Whether `path` is the profile or one of the files beside it."""
        ours = self.path, *map(self.beside, (".json", ".samples.json", ".lock"))
        return os.path.realpath(path) in map(os.path.realpath, ours)

    def read(self) -> Survey:
        self.sealed = False
        try:
            return self._parse(files.read(self.path))
        except FileNotFoundError:
            raise NoProfileError(
                f"there is no profile at {self.path}. Run `clinfo-plus probe` to make one."
            ) from None
        except OSError as error:
            raise InputError(f"cannot read the profile {self.path}: {error.strerror}.") from None
        except document.NewerSchemaError as error:
            raise InputError(
                f"{self.path} is from a newer release: {error}. Upgrade clinfo-plus."
            ) from None
        except ValueError as error:
            raise DamagedProfileError(
                f"{self.path} is not a usable profile: {error}. Mend it, or run "
                "`clinfo-plus probe`, which sets it aside and starts again."
            ) from None

    def _parse(self, content: bytes) -> Survey:
        seal, _, body = content.partition(b"\n")
        copy = b""
        with contextlib.suppress(OSError, ValueError):
            copy = files.read(self.beside(".json"))
        if seal == _SEAL % files.digest(body, copy).encode():
            self.sealed, data = True, json.loads(copy)
            return document.to_survey(data, ours=data["generated_by"] == Survey().generated_by)
        from clinfo_plus.profile import yaml_reader

        return document.to_survey(yaml_reader.load(content))

    def read_samples(self) -> Samples:
        """The samples, which only illustrate the profile: if they are lost, there are none."""
        with contextlib.suppress(OSError, ValueError, RecursionError):
            samples = json.loads(files.read(self.beside(".samples.json")))
            if isinstance(samples, dict) and all(isinstance(s, dict) for s in samples.values()):
                return samples
        return {}

    def write(self, survey: Survey, samples: Samples) -> None:
        from clinfo_plus.profile import yaml_writer

        data = document.from_survey(survey)
        body = yaml_writer.dump(data)
        copy = json.dumps(data, allow_nan=False).encode() + b"\n"
        self._archive()
        files.write(self.path, _SEAL % files.digest(body, copy).encode() + b"\n" + body)
        files.write(self.beside(".json"), copy)
        files.write(self.beside(".samples.json"), json.dumps(samples).encode())

    def edited(self, survey: Survey) -> list[str]:
        """The ids of the devices in `survey`, as just read, whose values the JSON copy denies."""
        with contextlib.suppress(OSError, ValueError, RecursionError):
            if not self.sealed:
                copy = document.to_survey(json.loads(files.read(self.beside(".json"))))
                written = {entry.id: (entry.status, entry.findings) for entry in copy.devices}
                return [e.id for e in survey.devices if written.get(e.id) != (e.status, e.findings)]
        return []

    def has_stranger(self) -> bool:
        """Whether the JSON copy's name is taken by a file that was never a profile."""
        if self.sealed or not self.beside(".json").is_file():
            return False
        with self.beside(".json").open("rb") as file:
            start = file.read(4096)
        return bool(start) and b'"schema"' not in start

    def history(self) -> list[Path]:
        """Earlier profiles, oldest first."""
        return sorted(self.beside(".history").glob("[0-9]" * 6 + ".yaml"))

    def _archive(self) -> None:
        if not self.path.exists():
            return
        content, earlier = self.path.read_bytes(), self.history()
        if earlier and earlier[-1].read_bytes() == content:
            return
        number = int(earlier[-1].stem) + 1 if earlier else 1
        files.make_directory(self.beside(".history"))
        files.write(self.beside(".history") / f"{number:06}.yaml", content)
        for path in self.history()[:-HISTORY]:
            path.unlink()

    @contextlib.contextmanager
    def locked(self, patience: float, waiting: Callable[[], None]) -> Iterator[None]:
        """Hold the writers' lock, which dies with its process. `waiting` is called meanwhile."""
        import fcntl

        if self.path.exists() and not self.path.is_file():
            raise InputError(f"{self.path} is not a plain file. Name a file for the profile.")
        files.make_directory(self.path.parent)
        # Private, because anyone who can open a file can lock it and so stall the daemon.
        descriptor = os.open(self.beside(".lock"), os.O_RDWR | os.O_CREAT, 0o600)
        deadline = time.monotonic() + patience
        try:
            while True:
                with contextlib.suppress(BlockingIOError):
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                if time.monotonic() > deadline:
                    raise LockedError(
                        f"another probe is writing {self.path} and did not finish within "
                        f"{patience:g} s. Try again when it has."
                    )
                waiting()
                time.sleep(0.1)
            yield
        finally:
            os.close(descriptor)
