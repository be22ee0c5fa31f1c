"""The first and last lines of a profile, by which a reader knows that it is whole and unedited."""

import re
from typing import Any

from clinfo_plus.profile import files

START = b"# Written by clinfo-plus; see clinfo-plus-profile(5). "
END = b"# End of the profile.\n"


def apply(body: bytes, copy: bytes) -> bytes:
    """The file's content. Its first line has a checksum of the rest, and one of the JSON copy."""
    return _first_line(body + END) + files.digest(copy).encode() + b"\n" + body + END


def _first_line(rest: bytes) -> bytes:
    return START + b"Checksums: %s " % files.digest(rest).encode()


def is_intact(content: bytes) -> bool:
    return content.startswith(_first_line(content.partition(b"\n")[2]))


def vouches_for(content: bytes, copy: bytes) -> bool:
    """Whether the first line was written with this JSON copy."""
    return content.partition(b"\n")[0].endswith(b" " + files.digest(copy).encode())


def is_cut_off(content: bytes, data: Any) -> bool:
    """Whether a file that we wrote has lost its end. What is left may still be good YAML."""
    start = content.removeprefix(b"\xef\xbb\xbf")
    if start.startswith(START + b"Checksums"):
        return END.strip() not in content
    if not (isinstance(data, dict) and str(data.get("generated_by")).startswith("clinfo-plus")):
        return False
    # Another program has saved it again. These two follow the devices.
    return "drivers" not in data and "machine" not in data


def looks_like_a_profile(content: bytes) -> bool:
    """Whether a file that cannot be read as a profile was once one."""
    start = content[:4096]
    return START.startswith(start[: len(START)]) or bool(
        re.search(rb"""generated_by["']?: ["']?clinfo-plus""", start)
    )
