"""Imports run one way, and only the child loads OpenCL."""

import ast
import collections

import pytest

from clinfo_plus.profile import catalog, health_catalog
from tests.support.runtimes import ROOT

PACKAGE = ROOT / "clinfo_plus"
_BASE = {"errors", "version"}
_READING = _BASE | {"profile", "formats", "host"}
_TESTS = {"audit_tests", "sweeps"}
MAY_IMPORT = {
    "errors": set(),
    "version": set(),
    "profile": _BASE | {"probes", "health_tests"},  # only to find their declarations
    "formats": _BASE | {"profile"},
    "host": _READING,
    "device": {"profile"},
    "audit_tests": set(),  # a bug report has copies of these
    "sweeps": {"audit_tests"},
    "probes": {"profile", "device", "audit_tests"},
    "health_tests": {"profile", "device", "probes"},
    "sensors": {"profile", "host"},
    "worker": {"profile", "host", "device", "probes", "health_tests", "sensors", *_TESTS},
    "logs": _READING,
    "children": _READING | {"logs", "worker"},  # only to start it
    "inventory": _READING | {"logs", "children"},
    "health": _READING | {"logs", "children", "inventory"},
    "auditing": _READING | {"children", "health"},
    "probing": _READING | {"logs", "children", "inventory", "health", "auditing"},
    "diagnosis": _READING | {"children", "inventory"},
    "programs": _READING | {"logs", "children", "inventory", "health", "diagnosis"},
    "service": _READING | {"logs", "children", "inventory", "health", "probing", "diagnosis"},
    "cli": _READING | {"api", "audit_tests", "health", "probing", "programs", "service"},
    "api": _READING | {"device"},
    "characterize": {"errors", "api"},
    "__init__": _BASE | {"api"},
    "__main__": {"cli"},
}
PARENTS = ("logs", "children", "inventory", "health", "probing", "diagnosis", "programs", "service")
PARENTS += ("auditing",)
LOAD_OPENCL = {"device", "probes", "health_tests", "worker", "api", "characterize", *_TESTS}
FOLDERS = sorted(
    path.parent
    for kind in ("probes", "health_tests")
    for path in PACKAGE.glob(f"{kind}/*/__init__.py")
)


def imports(*paths):
    """Each as a list of names, including those that are made at run time or in a child."""
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from (f"{start}{alias.name}".split(".") for alias in node.names)
            elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(
                ("import_module", "__import__")
            ):
                name = node.args[0]
                start = name.values[0] if isinstance(name, ast.JoinedStr) else name
                known = isinstance(start, ast.Constant) and start.value.rstrip(".").split(".")
                assert known and known != ["clinfo_plus"], f"{path} hides what it imports"
                yield known
            elif isinstance(node, ast.Constant) and "; from clinfo_plus." in str(node.value):
                yield node.value.partition("; from ")[2].split()[0].split(".")


def files_of(part):
    return [*(PACKAGE / part).rglob("*.py")] or [PACKAGE / f"{part}.py"]


def test_every_package_and_top_level_module_has_its_place():
    parts = {
        path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")
    }
    assert parts == MAY_IMPORT.keys()


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_a_part_imports_only_what_it_may(part):
    names = list(imports(*files_of(part)))
    assert {name[1] for name in names if name[0] == "clinfo_plus"} <= MAY_IMPORT[part] | {part}
    assert (part in LOAD_OPENCL) == any(name[0] in ("pyopencl", "numpy") for name in names)


@pytest.mark.parametrize(
    "line",
    [
        'importlib.import_module("clinfo_plus.health.check")',
        'importlib.import_module(f"clinfo_plus.health.{name}")',
        'START = "import sys; from clinfo_plus.health.check import main"',
    ],
)
def test_an_import_in_a_string_is_seen(tmp_path, line):
    (tmp_path / "module.py").write_text(line)
    assert [name[:2] for name in imports(tmp_path / "module.py")] == [["clinfo_plus", "health"]]


def test_only_one_module_makes_supervisors():
    def makes_one(path):
        calls = (
            node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Call)
        )
        return any(ast.unparse(call.func) in ("Supervisor", "Device") for call in calls)

    assert [p.name for part in (*PARENTS, "cli") for p in files_of(part) if makes_one(p)] == [
        "access.py"
    ]


def test_no_two_classes_of_the_parent_share_a_name():
    trees = (ast.parse(path.read_text()) for part in PARENTS for path in files_of(part))
    names = [node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)]
    assert [name for name, count in collections.Counter(names).items() if count > 1] == []


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_declaration_is_light_and_an_inference_needs_no_device(folder):
    def used(file):
        return {part for name in imports(*folder.glob(file)) for part in name}

    assert not used("__init__.py") & {"numpy", "pyopencl", "device", "inference", "experiment"}
    assert not used("inference.py") & {"pyopencl", "device", "experiment"}


def test_each_key_has_one_owner_and_each_owner_the_name_of_its_folder():
    probes, tests = catalog.PROBES.values(), health_catalog.TESTS.values()
    assert len(catalog.OWNERS) == sum(len(probe.fields) for probe in probes)
    assert len(health_catalog.OWNERS) == sum(len(test.rates) for test in tests)
    declared = {f"probes/{p.folder}" for p in probes} | {f"health_tests/{t.name}" for t in tests}
    assert declared == {str(folder.relative_to(PACKAGE)) for folder in FOLDERS}
