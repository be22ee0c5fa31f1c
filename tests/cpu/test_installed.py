"""Installed away from the checkout, it brings its kernels."""

import shutil
import subprocess
import sys

import pytest

from tests.support.runtimes import ROOT


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_probes(pocl, tmp_path, route):
    def run(*command):
        subprocess.run(command, cwd=source, check=True)

    source, target = tmp_path / "source", tmp_path / "target"
    shutil.copytree(ROOT / "clinfo_plus", source / "clinfo_plus")
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    pip = sys.executable, "-m", "pip", "--quiet"
    if route == "wheel":
        run(*pip, "wheel", "--no-deps", ".")
        [origin] = source.glob("*.whl")
    else:
        run("git", "init", "--quiet")
        run("git", "add", ".")
        run(
            "git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-qm", "All"
        )
        origin = f"git+file://{source}"
    run(*pip, "install", "--no-deps", "--target", target, origin)

    pocl.environment["PYTHONPATH"] = str(target)
    pocl.command = [target / "bin/clinfo-plus"]
    assert pocl.probe("--only", "simd_width")["status"] == "valid"
    assert pocl.run("get", "simd.group_size").stdout == "1\n"
    assert len([*target.rglob("*.cl")]) == len([*(ROOT / "clinfo_plus").rglob("*.cl")])

    include = pocl.run("include-dir").stdout.strip()
    assert include.startswith(str(target))
    compiler = ["cc", "-std=c99"] if route == "wheel" else ["c++", "-xc++"]
    strict = "-Wall", "-Wextra", "-Werror"
    run(*compiler, *strict, "-I", include, ROOT / "examples/c/square.c", "-lOpenCL")
    said = subprocess.check_output([source / "a.out"], env=pocl.environment, text=True)
    assert said.startswith("pocl-cpu: SIMD width 1,")
