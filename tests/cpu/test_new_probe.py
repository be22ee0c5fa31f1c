"""A probe is one folder. This one is the example in docs/architecture.md."""

import shutil
import subprocess
import sys

from tests.support.runtimes import DATA, ROOT


def test_a_new_folder_is_all_that_a_new_value_needs(probed_pocl, tmp_path):
    pocl, [before] = probed_pocl, probed_pocl.devices
    package = shutil.copytree(ROOT / "clinfo_plus", tmp_path / "copy/clinfo_plus")
    folder = shutil.copytree(DATA / "byte_order", package / "probes/byte_order")
    pocl.environment["PYTHONPATH"] = str(package.parent)
    experiment = (folder / "experiment.py").read_text()

    # A fault in our own code costs only its value, and is tried again.
    (folder / "experiment.py").write_text(experiment.replace("bench.run(", "bench.rum("))
    assert "AttributeError" in pocl.probe()["evidence"]["memory.byte_order"]["reason"]
    (folder / "experiment.py").write_text(experiment + "\n")
    layer = pocl.layer()
    after = pocl.probe()

    assert layer.kernels == {"store_word"}
    assert after.pop("memory") == {"byte_order": sys.byteorder}
    for device in (before, after):
        del device["probe"], device["evidence"]
    assert after == before
    assert pocl.run("get", "memory.byte_order").stdout == "little\n"
    assert "memory.byte_order" in pocl.run("show").stdout
    assert "stored a word" in pocl.run("explain", "memory.byte_order").stdout
    assert "CLINFO_PLUS_MEMORY_BYTE_ORDER=little" in pocl.run("export", "sh").stdout
    assert "clinfo_plus_memory_byte_order{" in pocl.run("export", "prometheus").stdout
    script = "import clinfo_plus; print(clinfo_plus.load().device().memory.byte_order)"
    said = subprocess.check_output([sys.executable, "-c", script], env=pocl.environment, cwd="/")
    assert said == b"little\n"
