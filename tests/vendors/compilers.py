"""Each vendor's compiler, from sources to each kernel's machine code, and what to seek in it."""

import json
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.support.runtimes import ROOT
from tests.vendors import systems

# A kernel's instructions, as patterns that match one line each.
AMD = {
    "local load": r"ds_(read|load)",
    "local store": r"ds_(write|store)",
    "vector load": r"(global|flat|buffer)_load",
    "barrier": r"s_barrier",
    "multiply-add": r"v_(dual_|pk_)?(fma|fmac|mad|mac|mul)_f(32|64)",
    "integer multiply": r"v_(mul_lo_u32|mad_u64_u32)",
    "half multiply": r"v_(pk_)?(fma|fmac|mad|mac|mul)_f16",
    "divergent loop": r"s_and(n2|_not1)_b\d+ exec",
}
# Surface 254 is local memory.
INTEL = {
    "local load": r"send.*(0x0\w{5}FE .*read|load\.slm)",
    "local store": r"send.*(0x0\w{5}FE .*write|store\.slm)",
    "vector load": r"send.*((gathering|surface|scattered) read|load\.ugm)",
    "barrier": r"send.*barrier",
    "multiply-add": r"mad \(",
    "integer multiply": r"mul \(",
    "half multiply": r"(mad|mul) \(.*:hf",
    "divergent loop": r"(while|goto\.b) \(",
}


class BuildError(NamedTuple):
    log: str


class Compiler(NamedTuple):
    name: str
    # From a list of (source, options) to, for each, a BuildError or {kernel: [machine code]}.
    build: Callable
    patterns: dict
    lacks: tuple = ()

    def count(self, instruction, code):
        return len(re.findall(rf"\b{self.patterns[instruction]}", code))


def radeonsi(chip):
    def build(programs):
        # Debian's Mesa can print only the code that LLVM made, and prefers ACO for old chips.
        debug = {"AMD_DEBUG": "cs,initnir,asm,usellvm", "MESA_SHADER_CACHE_DISABLE": "true"}
        command = [*systems.radeonsi(chip, **debug), "python3", "-m", "tests.vendors.build_each"]
        done = subprocess.run(
            command, input=json.dumps(programs), cwd=ROOT, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr[-2000:]
        return [*map(kernels, done.stderr.split("\nPROGRAM\n")[1:])]

    def kernels(said):
        if "\nFAILED " in said:
            return BuildError(said.partition("\nFAILED ")[2])
        found = {}
        # Rusticl compiles each kernel twice: for any launch, and for the usual ones.
        pattern = r"impl __wrapped_(\w+) .*?Shader main disassembly:(.*?)\*\*\* SHADER STATS"
        for name, code in re.findall(pattern, said, re.DOTALL):
            found.setdefault(name, []).append(code)
        return found

    return Compiler(f"radeonsi-{chip}", build, AMD, lacks=("halves", "collectives"))


def _one_by_one(build_one):
    def build(programs):
        for source, options in programs:
            with tempfile.TemporaryDirectory() as directory:
                Path(directory, "source.cl").write_text(source)
                try:
                    yield build_one(Path(directory), options)
                except subprocess.CalledProcessError as error:
                    yield BuildError(error.output)

    return lambda programs: list(build(programs))


def _run(directory, *command):
    words = [*systems.inside("bookworm"), *command]
    return subprocess.check_output(words, cwd=directory, stderr=subprocess.STDOUT, text=True)


def rocm(chip):
    def build_one(directory, options):
        target = ["-target", "amdgcn-amd-amdhsa", f"-mcpu={chip}"]
        target += [f"--rocm-device-lib-path={systems.LIBRARIES}/amdgcn/bitcode"]
        # These libraries are older than RDNA 3, whose calls of them then stay unresolved.
        target += ["-nogpulib"] if chip.startswith("gfx11") else []
        _run(directory, "clang-15", *target, "-O3", "-S", "source.cl", *options.split())
        listing = (directory / "source.s").read_text()
        found = re.findall(r"^(\w+):(.*?)^\.Lfunc_end", listing, re.DOTALL | re.MULTILINE)
        return {name: [code] for name, code in found}

    return Compiler(f"rocm-{chip}", _one_by_one(build_one), AMD)


def ocloc(chip, lacks=()):
    def build_one(directory, options):
        files = ["-file", "source.cl", "-output", "binary", "-output_no_suffix"]
        _run(directory, "ocloc", "compile", "-device", chip, *files, "-options", f"{options} -w")
        _run(directory, "ocloc", "disasm", "-device", chip, "-file", "binary", "-dump", "code")
        listings = directory.glob("code/*_KernelHeap.asm")
        return {path.name.removesuffix("_KernelHeap.asm"): [path.read_text()] for path in listings}

    return Compiler(f"ocloc-{chip}", _one_by_one(build_one), INTEL, lacks)


ALL = (
    radeonsi("renoir"),
    radeonsi("navi31"),
    rocm("gfx803"),
    rocm("gfx1030"),
    ocloc("skl"),
    ocloc("dg2", lacks=("doubles",)),
)
