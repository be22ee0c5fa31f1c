"""Telling our files from other people's, so that a writer replaces only its own."""

import contextlib
import json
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

    if files.is_stream(path) or (path.exists() and not path.is_file()):
        refuse("is not a plain file")
    if store.in_our_directory:
        return
    for suffix in (SAMPLES, *SIGNATURES, LOCK):
        stem = str(path).removesuffix(suffix)
        for profile in (Path(stem + ending) for ending in (".yaml", ".yml", "")):
            if stem != str(path) and seal.looks_like_a_profile(_start(profile) or b"?"):
                refuse(f"is a companion of the profile {profile}")
    if path.exists() and not seal.looks_like_a_profile(_start(path)):
        try:
            store.read()
        except DamagedProfileError:
            if not store.companion(COPY).startswith(SIGNATURES[COPY]):
                refuse("exists, and is not a profile")


def may_replace(store: Store, suffix: str) -> bool:
    """Whether a companion's name is free, or the file that has it is ours."""
    path = store.beside(suffix)
    if not os.path.lexists(path) or store.in_our_directory:
        return True
    if not path.is_file() or not os.access(path, os.R_OK):
        return False
    signature = SIGNATURES[suffix]
    if signature.startswith(_start(path)[: len(signature)]):
        return True
    # Up to release 1.0.2, the samples were a bare mapping from the profile's device ids.
    with contextlib.suppress(ValueError, RecursionError, TypeError, LookupError):
        before = json.loads(store.companion(COPY))
        ids = {device["id"] for device in before["devices"]}
        legacy = suffix == SAMPLES and before["generated_by"].startswith("clinfo-plus 1.0.")
        return legacy and set(json.loads(store.companion(SAMPLES))) <= ids
    return False


def _start(path: Path) -> bytes:
    with contextlib.suppress(OSError):
        if path.is_file():
            with open(path, "rb") as file:
                return file.read(4096)
    return b""
