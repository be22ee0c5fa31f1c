"""Telling a profile from other people's files, so that a writer replaces only its own."""

import os
from pathlib import Path
from typing import NoReturn

from clinfo_plus.errors import InputError
from clinfo_plus.profile import files, seal
from clinfo_plus.profile.store import COPY, LOCK, SAMPLES, SIGNATURES, DamagedProfileError, Store


def check_writable(store: Store) -> None:
    """Refuse a name that belongs to anything but a profile, before any file is touched."""
    path = store.path

    def refuse(problem: str) -> NoReturn:
        raise InputError(f"{path} {problem}. Name another file for the profile.")

    if files.is_stream(path) or (os.path.lexists(path) and not path.is_file()):
        refuse("is not a plain file")
    if store.in_our_directory:
        return
    if path.exists() and not os.access(path, os.W_OK):
        refuse("is read-only")
    for suffix in (SAMPLES, *SIGNATURES, LOCK):
        stem = str(path).removesuffix(suffix)
        for profile in (Path(stem + ending) for ending in (".yaml", ".yml", "")):
            if stem != str(path) and seal.looks_like_a_profile(files.start(profile) or b"?"):
                refuse(f"is a companion of the profile {profile}")
    if path.exists() and not seal.looks_like_a_profile(files.start(path)):
        try:
            store.read()
        except DamagedProfileError:
            if not store.companion(COPY).startswith(SIGNATURES[COPY]):
                refuse("exists, and is not a profile")
