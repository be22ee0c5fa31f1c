"""Imports run one way, and only the child loads OpenCL."""

import ast

import pytest

from clinfo_plus.profile import catalog
from tests.support.runtimes import ROOT

MAY_IMPORT = {
    "profile": {"probes"},  # only to find their declarations
    "host": {"profile"},
    "device": {"profile"},
    "probes": {"profile", "device"},
    "diagnostics": {"profile", "device", "probes"},
    "formats": {"profile"},
    "service": {"profile", "host"},
    "cli": {"profile", "host", "service", "formats"},
}
FOLDERS = sorted(path.parent for path in (ROOT / "clinfo_plus/probes").glob("*/__init__.py"))


def imports(*paths):
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from (f"{start}{alias.name}".split(".") for alias in node.names)


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_what_it_may(package):
    names = list(imports(*(ROOT / "clinfo_plus" / package).rglob("*.py")))
    ours = {name[1] for name in names if name[0] == "clinfo_plus"}
    assert ours & set(MAY_IMPORT) <= MAY_IMPORT[package] | {package}
    assert (package in ("device", "probes", "diagnostics")) == any(
        n[0] in ("pyopencl", "numpy") for n in names
    )


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_declaration_is_light_and_an_inference_needs_no_device(folder):
    def used(file):
        return {part for name in imports(folder / file) for part in name}

    assert not used("__init__.py") & {"numpy", "pyopencl", "device", "inference", "experiment"}
    assert not used("inference.py") & {"pyopencl", "device", "experiment"}


def test_each_key_has_one_probe_and_each_probe_the_name_of_its_folder():
    assert len(catalog.OWNERS) == sum(len(probe.fields) for probe in catalog.PROBES.values())
    assert {probe.folder for probe in catalog.PROBES.values()} == {
        folder.name for folder in FOLDERS
    }
