"""Imports run one way, and only the child loads OpenCL."""

import ast

import pytest

from tests.support.runtimes import ROOT

MAY_IMPORT = {
    "profile": set(),
    "host": {"profile"},
    "device": {"profile"},
    "formats": {"profile"},
    "service": {"profile", "host"},
    "cli": {"profile", "host", "service", "formats"},
}


def imports(package):
    for path in (ROOT / "clinfo_plus" / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from (f"{start}{alias.name}".split(".") for alias in node.names)


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_what_it_may(package):
    names = list(imports(package))
    ours = {name[1] for name in names if name[0] == "clinfo_plus"}
    assert ours & set(MAY_IMPORT) <= MAY_IMPORT[package] | {package}
    assert (package == "device") == any(name[0] in ("pyopencl", "numpy") for name in names)
