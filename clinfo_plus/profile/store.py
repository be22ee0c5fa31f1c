"""A profile on disk, with the companion files that live beside it."""

import contextlib
import json
import os
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from clinfo_plus.errors import InputError, LockedError, NoProfileError
from clinfo_plus.profile import document, files, seal
from clinfo_plus.profile.model import Survey

if TYPE_CHECKING:
    from clinfo_plus.profile.flat import Beneath

HISTORY = 10
# A device takes about 27 KiB of a profile, and 35 KiB of the samples.
MAX_BYTES, MAX_SAMPLE_BYTES = 32 << 20, 128 << 20
COPY, FLAT, SAMPLES, LOCK = ".json", ".flat", ".samples.json", ".lock"
EXPORTS, REVISION = ".exports", ".revision"
# How each companion that we write begins.
SIGNATURES = {
    COPY: b'{"schema": 1, "generated_by": "clinfo-plus',
    FLAT: b"clinfo-plus.flat=",
    SAMPLES: b'{"clinfo-plus samples": ',
    EXPORTS: b'{"clinfo-plus exports": ',
    REVISION: b"clinfo-plus revision ",
}

# Raw samples by device id, then by the probe that took them.
Samples = Mapping[str, Mapping[str, Any]]


class DamagedProfileError(InputError):
    """The file is no profile of any release."""


class Store:
    def __init__(self, path: Path, role: Literal["system", "user"] | None = None) -> None:
        """A link is followed: a write replaces the file, and the companions are beside it."""
        self.path, self.role = files.followed(path), role
        # Outside our own directories, a file with one of our names may be someone else's.
        self.in_our_directory = role is not None and self.path == path
        self.intact = False  # whether the last read found the file as we wrote it
        self.copy_matches = False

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
            return self._parse(files.read(self.path, MAX_BYTES))
        except FileNotFoundError:
            raise NoProfileError(f"there is no profile at {self.path}.") from None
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
        copy = self.companion(COPY)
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
                return files.read(self.beside(suffix), _limit(suffix))
        return b""

    def read_samples(self) -> Samples:
        """The samples only illustrate the profile: if they are lost, there are none."""
        with contextlib.suppress(ValueError, RecursionError, LookupError, TypeError):
            samples = json.loads(self.companion(SAMPLES))["clinfo-plus samples"]
            if isinstance(samples, dict) and all(isinstance(s, dict) for s in samples.values()):
                return samples
        return {}

    def write(
        self,
        survey: Survey,
        samples: Samples | None,
        *,
        archive: bool = True,
        routine: bool = False,
        beneath: "Beneath | None" = None,
    ) -> list[Path]:
        """Replace the profile. The result lists the companions whose names other files have.

        A `routine` write changes no value and no finding, so it is no new revision.
        """
        from clinfo_plus.profile import flat, yaml_writer

        data = document.from_survey(survey)
        copy = json.dumps(data, allow_nan=False).encode() + b"\n"
        try:
            profile = seal.apply(yaml_writer.dump(data), copy)
            contents = {FLAT: flat.sections(survey, beneath), COPY: copy}
        except UnicodeEncodeError as error:
            raise InputError(
                f"a profile cannot hold the name {error.object[:200]!r}, which is not UTF-8. "
                "Rename that file."
            ) from None
        if self.role == "system" and not routine:
            contents[REVISION] = SIGNATURES[REVISION] + files.digest(profile).encode() + b"\n"
        if samples is not None:
            contents[SAMPLES] = json.dumps({"clinfo-plus samples": samples}).encode()
        if len(profile) > MAX_BYTES or any(len(c) > _limit(s) - 999 for s, c in contents.items()):
            raise InputError(
                f"{len(survey.devices)} devices would take {self.path} past the limit of "
                f"{MAX_BYTES >> 20} MiB. Leave some out with `skip` in the configuration."
            )
        taken = [suffix for suffix in contents if not self.may_replace(suffix)]
        if archive:
            self._archive()
        self._replace(profile, {s: content for s, content in contents.items() if s not in taken})
        return [*map(self.beside, taken)]

    def _replace(self, profile: bytes, companions: Mapping[str, bytes]) -> None:
        """All are drafted first: a full disk must not leave a companion behind its profile."""
        from clinfo_plus.profile import flat

        with contextlib.ExitStack() as stack:
            first = stack.enter_context(files.drafted(self.path, profile, self.mode))
            drafts = {self.path: first}
            for suffix, content in companions.items():
                if suffix == FLAT:
                    content = flat.sealed(content, profile, first.stat().st_mtime_ns)
                path = files.followed(self.beside(suffix))
                drafts[path] = stack.enter_context(files.drafted(path, content, self.mode))
            for path, draft in drafts.items():
                draft.replace(path)
        for directory in {path.parent for path in drafts}:
            files.sync_directory(directory)

    @property
    def mode(self) -> int | None:
        """For a new file that holds the profile's values. With None, the umask decides."""
        with contextlib.suppress(FileNotFoundError):
            return self.path.stat().st_mode & 0o666
        return files.PUBLIC if self.role == "system" else None

    def flat_matches(self) -> bool:
        """Whether C programs can read the profile. A reader can come between a writer's renames."""
        from clinfo_plus.profile import flat

        for pause in (0, 0.002, 0.002):
            time.sleep(pause)
            if not (content := self.companion(FLAT)):
                break
            with contextlib.suppress(OSError, ValueError):
                if flat.belongs_to(content, files.read(self.path, MAX_BYTES)):
                    return True
        return False

    def copy_differs(self) -> bool:
        """Whether our JSON copy tells its readers something other than the profile does."""
        if self.copy_matches or not (self.beside(COPY).exists() and self.may_replace(COPY)):
            return False
        from clinfo_plus.profile import migration

        with contextlib.suppress(ValueError, RecursionError):
            copy = document.to_survey(json.loads(self.companion(COPY)))
            return migration.upgraded(copy) != self.read() and not self.copy_matches
        return True

    def is_whole(self) -> bool:
        """Whether the last read found the profile as we wrote it, with the companions it needs."""
        matches = {COPY: self.copy_matches, FLAT: self.flat_matches()}
        return self.intact and all(
            match or not self.may_replace(suffix) for suffix, match in matches.items()
        )

    def may_replace(self, suffix: str) -> bool:
        """Whether a companion's name is free, or the file that has it is ours."""
        path = self.beside(suffix)
        if not os.path.lexists(path) or (self.in_our_directory and not path.is_symlink()):
            return True
        if not path.is_file() or not os.access(path, os.R_OK):
            return False
        signature = SIGNATURES[suffix]
        if signature.startswith(files.start(path)[: len(signature)]):
            return True
        from clinfo_plus.profile import migration

        return suffix == SAMPLES and migration.are_our_samples(
            *map(self.companion, (SAMPLES, COPY))
        )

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
        files.make_directory(self.beside(".history"), public=self.role == "system")
        files.write(self.beside(".history") / f"{number:06}.yaml", content, self.mode)
        for path in self.history()[:-HISTORY]:
            if self.in_our_directory or seal.looks_like_a_profile(path.read_bytes()):
                path.unlink()

    @contextlib.contextmanager
    def locked(self, patience: float, waiting: Callable[[], None]) -> Iterator[None]:
        """Hold the writers' lock, which dies with its process. `waiting` is called meanwhile."""
        import fcntl

        files.make_directory(self.path.parent, public=self.role == "system")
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


def _limit(suffix: str) -> int:
    return MAX_SAMPLE_BYTES if suffix == SAMPLES else MAX_BYTES
