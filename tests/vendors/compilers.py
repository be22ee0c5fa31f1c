"""Each vendor's compiler, from sources to each kernel's machine code, and what to seek in it."""

import json
import re
import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.vendors import systems

AMDGCN = "-target amdgcn-amd-amdhsa"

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


def on_driver(system, programs, **options):
    """For each program, a BuildError or what the driver printed."""
    command = [*system, "python3", "-m", "tests.vendors.build_each"]
    done = systems.output(*command, input=json.dumps(programs), **options)
    return [
        BuildError(said.partition("\nFAILED ")[2]) if "\nFAILED " in said else said
        for said in done.stderr.split("\nPROGRAM\n")[1:]
    ]


def radeonsi(chip):
    def build(programs):
        # Debian's Mesa can print only the code that LLVM made, and prefers ACO for old chips.
        debug = {"AMD_DEBUG": "cs,initnir,asm,usellvm", "MESA_SHADER_CACHE_DISABLE": "true"}
        results = on_driver(systems.radeonsi(chip, **debug), programs)
        return [said if isinstance(said, BuildError) else kernels(said) for said in results]

    def kernels(said):
        found = {}
        # Rusticl compiles each kernel twice: for any launch, and for the usual ones.
        pattern = r"impl __wrapped_(\w+) .*?Shader main disassembly:(.*?)\*\*\* SHADER STATS"
        for name, code in re.findall(pattern, said, re.DOTALL):
            found.setdefault(name, []).append(code)
        return found

    return Compiler(f"radeonsi-{chip}", build, AMD, lacks=("halves", "collectives"))


def _run_all(system, directory, commands):
    """In one shell, since entering the system takes as long as many of the commands do."""
    systems.output(*systems.inside(system), "bash", input="\n".join(commands), cwd=directory)


def _clang(name, system, command):
    def build(programs):
        with tempfile.TemporaryDirectory() as directory:
            commands = []
            for number, (source, options) in enumerate(programs):
                Path(directory, f"{number}.cl").write_text(source)
                words = [*command.split(), "-O3", "-S", f"{number}.cl", *options.split()]
                commands.append(f"{shlex.join(words)} 2>{number}.log || true")
            _run_all(system, directory, commands)
            return [kernels(Path(directory, f"{number}.s")) for number in range(len(programs))]

    def kernels(listing):
        if not listing.exists():
            return BuildError(listing.with_suffix(".log").read_text())
        found = re.findall(
            r"^(\w+):(.*?)^\.Lfunc_end", listing.read_text(), re.DOTALL | re.MULTILINE
        )
        return {name: [code] for name, code in found}

    return Compiler(name, build, AMD)


def rocm(chip):
    libraries = f"--rocm-device-lib-path={systems.LIBRARIES}/amdgcn/bitcode"
    return _clang(f"rocm-{chip}", "bookworm", f"clang-15 {AMDGCN} -mcpu={chip} {libraries}")


def clang(release, chip, wave64=False):
    """ROCm's compiler without its libraries, which are too old for most chips.

    Calls of OpenCL's built-in functions stay unresolved.
    """
    command = f"clang-{release} {AMDGCN} -mcpu={chip} -nogpulib" + " -mwavefrontsize64" * wave64
    system = {15: "bookworm", 19: "mesa"}[release]
    return _clang(f"clang{release}-{chip}" + "-wave64" * wave64, system, command)


def neo(chip, lacks=()):
    def build(programs):
        with tempfile.TemporaryDirectory() as directory:
            results = on_driver(systems.neo(chip), programs, cwd=directory)
            built = [path.stem for path in Path(directory).glob("*.bin")]
            commands = (f"ocloc disasm -device {chip} -file {n}.bin -dump {n}" for n in built)
            _run_all("bookworm", directory, commands)
            return [
                said if isinstance(said, BuildError) else kernels(Path(directory, str(number)))
                for number, said in enumerate(results)
            ]

    def kernels(folder):
        listings = folder.glob("*_KernelHeap.asm")
        return {path.name.removesuffix("_KernelHeap.asm"): [path.read_text()] for path in listings}

    return Compiler(f"neo-{chip}", build, INTEL, lacks)


ALL = (
    radeonsi("renoir"),
    radeonsi("navi31"),
    rocm("gfx803"),
    rocm("gfx1030"),
    neo("skl"),
    neo("dg2", lacks=("doubles",)),
)
