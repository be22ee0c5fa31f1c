"""A probe whose kernels change gets a new version, so that it runs again after an upgrade."""

import shutil

import pytest

from scripts import kernel_files
from scripts.kernel_versions import complaints, current, digest, recorded, updated
from tests.support.runtimes import DATA, ROOT

PACKAGE = ROOT / "clinfo_plus"


@pytest.fixture(scope="module")
def now():
    return current()


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    copy = tmp_path_factory.mktemp("kernels") / "clinfo_plus"
    return shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__"))


def after_editing(package, file):
    path = package / file
    original = path.read_text()
    path.write_text(original + "#define MORE\n")
    found = current(package)
    path.write_text(original)
    return found


def test_no_kernel_has_changed_under_the_same_version(now):
    if found := complaints(recorded(), now):
        pytest.fail("\n".join(found.values()), pytrace=False)


@pytest.mark.parametrize(
    ("file", "users", "others"),
    [
        ("probes/banks/banks.cl", "banks", "padding.float"),
        ("include/clinfo_plus.cl", "primitives.method primitives.speedup peak.int8", "language"),
        ("include/clp_transpose.cl", "transpose.float transpose.double", "streams.reduction"),
        ("include/clp_reduce.cl", "streams.reduction", "transpose.float"),
        ("probes/simd_width/lockstep.cl", "simd_width simd_choices", "banks"),
        ("probes/padding/padding.cl", "padding.float local_bandwidth", "banks"),
        ("device/selftest/reduce.cl", "group_limit self_test fp64", "atomics"),
        ("device/arrays.cl", "caches streams.copy transpose.float", "simd_width"),
        ("health_tests/march.cl", "health_tests/copy", "streams.copy health_tests/data"),
        ("probes/peak/peak.cl", "peak.float health_tests/arithmetic", "health_tests/copy"),
        ("device/basic.cl", "first_kernel latency busy_wait", ""),
        ("device/prelude.cl", "awkward_size peak.float", ""),
    ],
)
def test_a_change_is_noticed_in_the_probes_that_use_the_file(now, package, file, users, others):
    found = complaints(now, after_editing(package, file))
    assert found.keys() >= {*users.split()}
    assert found.keys().isdisjoint(others.split())
    assert all(file in advice and "Raise its version" in advice for advice in found.values())


def test_every_kernel_belongs_to_a_probe_or_a_health_test(now):
    files = {str(path.relative_to(PACKAGE)) for path in PACKAGE.rglob("*.cl")}
    unused = files.difference(*(kernels["files"] for kernels in now.values()))
    assert not unused


def test_only_a_higher_version_ends_the_complaint(now, package):
    edited = after_editing(package, "probes/banks/banks.cl")
    assert [*complaints(updated(now, edited), edited)] == ["banks"]

    raised = edited | {"banks": edited["banks"] | {"version": now["banks"]["version"] + 1}}
    record = updated(now, raised)
    assert (complaints(now, raised), record) == ({}, raised)
    assert [*complaints(updated(record, edited), edited)] == ["banks"]


def test_a_new_probe_needs_no_entry_by_hand(now, package):
    folder = shutil.copytree(DATA / "byte_order", package / "probes/byte_order")
    assert {folder / "word.cl", package / "device/prelude.cl"} <= kernel_files.used_by(folder)
    without = {name: kernels for name, kernels in now.items() if name != "banks"}
    assert (complaints(without, now), updated(without, now)) == ({}, now)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("x = a+1; // why\ny = 2;", "x=a /* no\nmatter */ + 1;\n\n  y = 2;", True),
        ("#define F(x) x + \\\n 1\n", "  # define  F( x ) x+1 // one\n", True),
        ("x = a + 1;", "x = a + 2;", False),
        ("x = a + ++b;", "x = a++ + b;", False),
        ("#define F(x) x", "#define F (x) x", False),
        ("#define A\nint x;", "#define A int x;", False),
        ('asm("a // b");', 'asm("a // c");', False),
    ],
)
def test_comments_and_white_space_count_only_where_they_change_the_code(one, other, same):
    assert (digest(one) == digest(other)) == same
