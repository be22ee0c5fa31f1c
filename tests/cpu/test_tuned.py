"""The shipped transpose and reduction, at awkward sizes and under each kind of options."""

import subprocess
import sys

import pytest

from tests.support import runtimes


def settings(topic, **values):
    return " ".join(f"-DCLINFO_PLUS_{topic}_{name.upper()}={n}" for name, n in values.items())


def tuned(kernel, rows, columns, group, vector, reader):
    values = {f"kernel_{kernel}": 1, "tile_rows": rows, "tile_columns": columns, "padding": 1}
    values |= {"group_size": group, "vector": vector}
    reduction = settings("REDUCTION", group_size=group, vector=reader)
    return f"{settings('TRANSPOSE', **values)} {settings('TRANSPOSE_DOUBLE', **values)} {reduction}"


FOR_GPUS, FOR_CPUS = tuned("tiled", 32, 32, 32, 2, 4), tuned("shuffled", 16, 64, 1, 16, 16)


def use(machine, longest, *options):
    command = [sys.executable, "-m", "tests.support.use_tuned", "0", str(longest)]
    lines = "\n".join([*options, ""])
    said = subprocess.check_output(command, input=lines, env=machine.environment, text=True)
    assert said.count("right") == len(options)


def test_they_are_right_at_any_size(quick_profiles, runtime):
    machine, log = quick_profiles(runtime), "OCLGRIND_LOG"
    choices = ["", machine.run("export", "options", "--stable").stdout.strip(), FOR_GPUS]
    if runtime != runtimes.OCLGRIND:
        use(machine, 10007, *choices)
        return
    machine.environment |= {"OCLGRIND_DATA_RACES": "1", log: str(machine.directory / log)}
    use(machine, 131, choices[1], FOR_CPUS)
    assert (machine.directory / log).read_text() == ""


@pytest.mark.parametrize(("group", "local_bytes"), [(12, 4096), (64, 16384)])
def test_they_fit_a_small_device(machine, group, local_bytes):
    machine.install(runtimes.OCLGRIND)
    limits = {"OCLGRIND_MAX_WGSIZE": str(group), "OCLGRIND_LOCAL_MEM_SIZE": str(local_bytes)}
    machine.environment |= limits
    machine.probe("--only", "fp64")
    use(machine, 131, machine.run("export", "options", "--stable").stdout.strip())
