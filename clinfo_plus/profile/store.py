"""A profile on disk, with the companion files that live beside it."""

import contextlib
import json
import os
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from clinfo_plus.errors import InputError, LockedError, NoProfileError
from clinfo_plus.profile import document, files, seal
from clinfo_plus.profile.model import Survey

HISTORY = 10
COPY, FLAT, SAMPLES, LOCK = ".json", ".flat", ".samples.json", ".lock"
# How each companion that we write begins.
SIGNATURES = {
    COPY: b'{"schema": 1, "generated_by": "clinfo-plus',
    FLAT: b"clinfo-plus.flat=",
    SAMPLES: b'{"clinfo-plus samples": ',
}

# Raw samples by device id, then by the probe that took them.
Samples = Mapping[str, Mapping[str, Any]]


class DamagedProfileError(InputError):
    """The file is no profile of any release."""


class Store:
    def __init__(self, path: Path, *, in_our_directory: bool = False) -> None:
        """Outside our own directories, a file with one of our names may be someone else's."""
        self.path, self.in_our_directory = path, in_our_directory
        self.intact = False  # whether the last read found the file as we wrote it
        self.copy_matches, self._content = False, b""

    def beside(self, suffix: str) -> Path:
        """The companion of profile.yaml that is named profile<suffix>."""
        stem = self.path.stem if self.path.suffix in (".yaml", ".yml") else self.path.name
        return self.path.parent / (stem + suffix)

    def owns(self, path: Path) -> bool:
        """Whether `path` is the profile or one of the files beside it."""
        ours = self.path, *map(self.beside, (*SIGNATURES, LOCK))
        return os.path.realpath(path) in map(os.path.realpath, ours)

    def read(self) -> Survey:
        self.intact = self.copy_matches = False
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
                f"{self.path} is not a usable profile: {error}. Correct it, or run "
                "`clinfo-plus probe`, which sets a damaged profile aside and starts again."
            ) from None

    def _parse(self, content: bytes) -> Survey:
        self._content, copy = content, self.companion(COPY)
        self.intact = seal.is_intact(content)
        self.copy_matches = self.intact and seal.vouches_for(content, copy)
        if self.copy_matches:
            data = json.loads(copy)
            if data["generated_by"] == Survey().generated_by:
                return document.to_survey(data, ours=True)
        from clinfo_plus.profile import migration

        if not self.copy_matches:
            from clinfo_plus.profile import yaml_reader

            data = yaml_reader.load(content)
            if seal.is_cut_off(content, data) or migration.is_cut_off(content, data):
                raise ValueError("it is cut off before its end")
        return migration.upgraded(document.to_survey(data))

    def companion(self, suffix: str) -> bytes:
        """A companion's content, or nothing if it cannot be read."""
        with contextlib.suppress(OSError, ValueError):
            if self.beside(suffix).is_file():
                return files.read(self.beside(suffix))
        return b""

    def read_samples(self) -> Samples:
        """The samples only illustrate the profile: if they are lost, there are none."""
        with contextlib.suppress(ValueError, RecursionError, LookupError, TypeError):
            samples = json.loads(self.companion(SAMPLES))["clinfo-plus samples"]
            if isinstance(samples, dict) and all(isinstance(s, dict) for s in samples.values()):
                return samples
        return {}

    def write(self, survey: Survey, samples: Samples | None, *, archive: bool = True) -> list[Path]:
        """Replace the profile. The result lists the companions whose names other files have."""
        from clinfo_plus.profile import flat, yaml_writer

        data = document.from_survey(survey)
        copy = json.dumps(data, allow_nan=False).encode() + b"\n"
        contents = {COPY: copy}
        try:
            profile = seal.apply(yaml_writer.dump(data), copy)
            contents[FLAT] = flat.sections(survey)
        except UnicodeEncodeError as error:
            raise InputError(
                f"a profile cannot hold the name {error.object[:200]!r}, which is not UTF-8. "
                "Rename that file."
            ) from None
        if samples is not None:
            contents[SAMPLES] = json.dumps({"clinfo-plus samples": samples}).encode()
        taken = [suffix for suffix in contents if not self._may_replace(suffix)]
        contents = {suffix: content for suffix, content in contents.items() if suffix not in taken}
        if archive:
            self._archive()
        self._replace(profile, contents.pop(FLAT, None))
        for suffix, content in contents.items():
            files.write(self.beside(suffix), content)
        return [*map(self.beside, taken)]

    def _replace(self, profile: bytes, sections: bytes | None) -> None:
        """C programs need these two files to match, so nothing slow comes between the renames."""
        from clinfo_plus.profile import flat

        if sections is None:
            files.write(self.path, profile)
            return
        with files.drafted(self.path, profile) as first:
            content = flat.sealed(sections, profile, first.stat().st_mtime_ns)
            with files.drafted(self.beside(FLAT), content) as second:
                first.replace(self.path)
                second.replace(self.beside(FLAT))
        files.sync_directory(self.path.parent)

    def flat_matches(self) -> bool:
        """Whether C programs can read the profile that was last read."""
        from clinfo_plus.profile import flat

        return flat.belongs_to(self.companion(FLAT), self._content)

    def is_whole(self) -> bool:
        """Whether the last read found the profile as we wrote it, with the companions it needs."""
        matches = {COPY: self.copy_matches, FLAT: self.flat_matches()}
        return self.intact and all(
            match or not self._may_replace(suffix) for suffix, match in matches.items()
        )

    def _may_replace(self, suffix: str) -> bool:
        """Whether a companion's name is free, or the file that has it is ours."""
        path = self.beside(suffix)
        if not os.path.lexists(path) or self.in_our_directory:
            return True
        if not path.is_file() or not os.access(path, os.R_OK):
            return False
        signature = SIGNATURES[suffix]
        if signature.startswith(files.start(path)[: len(signature)]):
            return True
        from clinfo_plus.profile import migration

        files_now = self.companion(SAMPLES), self.companion(COPY)
        return suffix == SAMPLES and migration.are_our_samples(*files_now)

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
            if self.in_our_directory or seal.looks_like_a_profile(path.read_bytes()):
                path.unlink()

    @contextlib.contextmanager
    def locked(self, patience: float, waiting: Callable[[], None]) -> Iterator[None]:
        """Hold the writers' lock, which dies with its process. `waiting` is called meanwhile."""
        import fcntl

        files.make_directory(self.path.parent)
        # Private, because anyone who can open a file can lock it and so stall the daemon.
        descriptor = os.open(self.beside(LOCK), os.O_RDWR | os.O_CREAT, 0o600)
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
