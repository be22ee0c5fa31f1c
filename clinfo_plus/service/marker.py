"""A note on disk of the step that is about to run, in case it takes the machine down.

A note that an earlier boot left bars its step for as long as the fingerprint stays the same.
Bars add up in the same file, so no step can bring the machine down twice, even if no probe ever
lives to write a profile.
"""

import contextlib
import json

from clinfo_plus.host import hardware
from clinfo_plus.profile import files
from clinfo_plus.profile.store import Store

REASON = "the machine went down"


class Marker:
    def __init__(self, store: Store, subject: str, fingerprint: str, *, forgive: bool) -> None:
        self._path = store.beside(".markers") / f"{files.digest(subject)}.json"
        self._note = {"subject": subject, "fingerprint": fingerprint, "boot": hardware.boot_id()}
        self.barred: list[str] = []
        with contextlib.suppress(FileNotFoundError, ValueError, LookupError, TypeError):
            left = json.loads(files.read(self._path))
            if left["fingerprint"] == fingerprint and not forgive:
                crashed = left["running"] and left["boot"] != self._note["boot"]
                self.barred = [*left["barred"], *([left["running"]] if crashed else [])]

    def running(self, step: str | None) -> None:
        files.make_directory(self._path.parent)
        note = {**self._note, "running": step, "barred": self.barred}
        files.write(self._path, json.dumps(note).encode())

    def finished(self) -> None:
        if self.barred:
            self.running(None)
        elif self._path.exists():
            self._path.unlink()
            files.sync_directory(self._path.parent)
