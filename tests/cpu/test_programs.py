"""Programs that hold a live device and read its profile."""

import json
import subprocess
import sys

import pytest

from tests.support import runtimes
from tests.support.fixtures import AS_GPU
from tests.support.names import AWKWARD
from tests.support.programs import EXAMPLES, evaluate, output

FIND_EACH = "[attempt(lambda: clinfo_plus.load().device(each).id) for each in devices]"


def test_twins_are_told_apart_only_while_all_are_in_view(pocl):
    pocl.environment["POCL_DEVICES"] = "pthread pthread pthread"
    pocl.config.write_text("skip: [0, 2]")
    pocl.probe("--only", "first_kernel")
    assert evaluate(pocl, FIND_EACH) == ["DeviceError", "pocl-cpu-2", "DeviceError"]
    assert evaluate(pocl, FIND_EACH, POCL_DEVICES="pthread pthread") == ["NotFoundError"] * 2


def test_a_live_device_whose_driver_has_changed_is_refused(quick_profiles):
    machine = quick_profiles(runtimes.POCL)
    assert evaluate(machine, FIND_EACH) == ["pocl-cpu"]
    machine.path.write_text(
        machine.path.read_text().replace('driver_version: "', 'driver_version: "0.')
    )
    assert evaluate(machine, FIND_EACH) == ["StaleProfileError"]


WRONG_OBJECTS = """
context, profile = cl.Context(devices), clinfo_plus.load()
queue, buffer = cl.CommandQueue(context, devices[1]), cl.Buffer(context, 0, 4)
uses = [
    lambda: profile.device(queue).id,
    lambda: profile.device(context),
    lambda: profile.device(buffer),
    lambda: profile.device(devices[0].platform),
    lambda: profile.device().launch_sizes(5, kernel=context),
    lambda: profile.device().time_launch_sizes(context, buffer, 5, [1]),
]
"""


@pytest.mark.debian
def test_an_object_of_the_wrong_kind_is_an_error_and_no_crash(pocl):
    pocl.environment["POCL_DEVICES"] = "pthread pthread"
    pocl.probe("--only", "first_kernel")
    said = evaluate(pocl, "[*map(attempt, uses)]", WRONG_OBJECTS)
    assert said == ["pocl-cpu-2", "NotFoundError", *["TypeError"] * 4]


ASK_ALL = """[attempt(lambda: getattr(module, name)(devices[0], *more)) for name, *more in (
    ("get_simd_group_size", 4), ("reasonable_work_group_size_multiple",), ("has_double_support",),
    ("has_amd_double_support",), ("local_memory_bank_count",), ("usable_local_mem_size",))]"""


def test_characterize_gives_measured_answers_or_else_the_originals(quick_profiles):
    machine = quick_profiles(runtimes.CLOVER)
    machine.path.write_text(machine.path.read_text().replace("source: unknown", "source: measured"))
    original = evaluate(machine, ASK_ALL, "import pyopencl.characterize as module")
    ours = evaluate(machine, ASK_ALL, "module = characterize")
    assert ours == [8, 32, True, False, "RuntimeError", original[-1]]
    assert original[0] != 8
    machine.path.unlink()
    assert evaluate(machine, ASK_ALL, "module = characterize") == original


def test_characterize_gives_a_number_for_a_gpu_with_no_banks(pocl):
    pocl.layer(AS_GPU)
    pocl.probe("--only", "banks")
    pocl.path.write_text(pocl.path.read_text().replace("source: unknown", "source: measured"))
    ask = "module.local_memory_bank_count(devices[0])"
    original = evaluate(pocl, ask, "import pyopencl.characterize as module")
    assert evaluate(pocl, ask, "module = characterize") == original


BUILD = '''
source = """constant char name[] = CLINFO_PLUS_NAME;
    kernel void tell(global char *out) {
        out[get_global_id(0)] = name[get_global_id(0)];
        out[sizeof name] = CLINFO_PLUS_SIMD_GROUP_SIZE;
    }"""
context = cl.Context(devices[:1])
queue, device = cl.CommandQueue(context), clinfo_plus.load().device()
def told(prefix, options):
    found = np.zeros(len(device.name.encode()) + 2, np.uint8)
    out = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=found)
    cl.Program(context, prefix + source).build(options).tell(queue, (len(found) - 1,), (1,), out)
    cl.enqueue_copy(queue, found, out)
    return found.tobytes().decode()
'''


def test_each_compiler_reads_the_header_and_the_options(quick_profiles, runtime):
    machine = quick_profiles(runtime)
    machine.path.write_text(
        json.dumps({**machine.profile, "devices": [machine.devices[0] | {"name": AWKWARD}]})
    )
    header, options = (machine.run("export", form).stdout for form in ("header", "options"))
    said = evaluate(machine, f"[told({header!r}, []), told('', {options!r}.split())]", BUILD)
    assert said == [f"{AWKWARD}\0{chr(runtime.width)}"] * 2


TUNE = """
context = cl.Context(devices[:1])
queue, device = cl.CommandQueue(context), clinfo_plus.load().device(devices[0])
source = "kernel void mark(global int *p) { if (get_global_id(0) < 9973) p[get_global_id(0)] = 7; }"
kernel, found = cl.Kernel(cl.Program(context, source).build(), "mark"), np.zeros(9973, np.int32)
out = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=found)
kernel.set_args(out)
usual = device.time_launch_sizes(queue, kernel, 9973)
given = device.time_launch_sizes(queue, kernel, 9973, [32, 1 << 20, (16,)])
cl.enqueue_copy(queue, found, out)
"""


@pytest.mark.debian
def test_group_sizes_are_timed_on_the_callers_kernel(probed_pocl):
    asked = "[usual, given, device.launch_sizes(9973, kernel=kernel), int(found.sum())]"
    usual, given, rule, total = evaluate(probed_pocl, asked, TUNE)
    assert rule in [timing[:2] for timing in usual] and len(usual) > 3
    assert [timing[2] for timing in usual] == sorted(timing[2] for timing in usual)
    assert sorted(timing[:2] for timing in given) == [[[9984], [16]], [[9984], [32]]]
    assert total == 7 * 9973


def test_the_cmake_example(quick_profiles):
    machine = quick_profiles(runtimes.RUSTICL)
    program = machine.directory / "clinfo-plus"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m clinfo_plus "$@"\n')
    program.chmod(0o755)
    output(machine, "cmake", "-S", EXAMPLES / "cmake", "-B", "build", f"-DCLINFO_PLUS={program}")
    output(machine, "cmake", "--build", "build")
    name = machine.devices[0]["name"]
    assert output(machine, "build/tile") == f"{name}: rows of 32 elements of 4 bytes\n"


@pytest.mark.parametrize("runtime", [runtimes.POCL, runtimes.INTEL], ids=lambda r: r.name)
def test_the_pyopencl_example_gets_right_answers(quick_profiles, runtime):
    said = output(quick_profiles(runtime), sys.executable, EXAMPLES / "gain.py")
    assert [line.partition(":")[0] for line in said.splitlines()] == ["prime size", "transpose"]


def test_the_pyopencl_example_says_what_it_lacks(quick_profiles):
    machine = quick_profiles(runtimes.POCL)

    def fails(*arguments):
        command = [sys.executable, EXAMPLES / "gain.py", *arguments]
        ended = subprocess.run(command, env=machine.environment, capture_output=True, text=True)
        assert len(ended.stderr.splitlines()) == 1, ended.stderr
        return ended.returncode, ended.stderr

    assert fails("gpu")[0] == 5
    machine.path.write_text(
        json.dumps({**machine.profile, "devices": [machine.devices[0] | {"name": "another"}]})
    )
    code, said = fails()
    assert code == 5 and "pocl-cpu is in the profile, but no driver here lists it" in said
    machine.path.unlink()
    code, said = fails()
    assert code == 3 and "Run `clinfo-plus probe`" in said
