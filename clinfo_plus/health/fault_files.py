"""The part of a bug report that reproduces what an audit found."""

import base64
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clinfo_plus.children.device import Device
from clinfo_plus.profile import audits
from clinfo_plus.profile.protocol import Request

_PACKAGE = Path(__file__).parents[1]
_SCRIPTS = "worker/run_test.py", "audit_tests/rig.py", "audit_tests/sweep.py"
NAMES = [Path(script).name for script in _SCRIPTS]


def _standing_alone(path: Path) -> bytes:
    """In a report, the modules that it imports lie beside it."""
    source = re.sub(rb"from clinfo_plus\.\w+ import", b"import", path.read_bytes())
    return re.sub(rb"from clinfo_plus\.\w+\.", b"from ", source)


def scripts() -> dict[str, bytes]:
    return {Path(script).name: _standing_alone(_PACKAGE / script) for script in _SCRIPTS}


def gather(device: Device) -> Iterator[dict[str, Any]]:
    """Each fault's evidence, with its files if there are any. Nothing is built or launched."""
    for area, name, evidence in audits.faults(audits.of_device(device.entry)):
        word, files = re.sub(r"\W", "", name), {}
        if (test := _PACKAGE / f"audit_tests/{area}/{word}.py").is_file():
            files = {"test.py": base64.b64encode(zlib.compress(_standing_alone(test))).decode()}
        elif isinstance(keys := evidence.get("cases"), list):
            request = Request(
                "audit", "", device.entry, {"step": "files", "keys": [*map(str, keys)]}
            )
            files = device.ask(request, "writing a test").result.samples or {}
        yield {
            **evidence,
            "name": name,
            "folder": f"{area}-{word}" if files else None,
            "files": files,
        }
