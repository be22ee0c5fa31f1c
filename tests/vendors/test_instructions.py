"""Each chip gets the raw instructions that are safe on it, and no others."""

import json
import re
from types import SimpleNamespace

import pytest

from clinfo_plus.device.bench import text_of
from clinfo_plus.device.queries import Claims
from clinfo_plus.probes.language import experiment as language
from clinfo_plus.probes.peak import experiment as peak
from clinfo_plus.probes.peak.forms import Half, Matrix
from clinfo_plus.probes.primitives import experiment as primitives
from clinfo_plus.probes.primitives import key, loops
from clinfo_plus.probes.primitives.table import PRIMITIVES
from clinfo_plus.profile.kinds import variable
from tests.support import use_header
from tests.vendors import compilers, systems
from tests.vendors.compilers import BuildError, clang

# By primitive, the instructions that not every chip has.
PATTERNS = {
    "atomic_add_float": r"_atomic_add_f32|float atomic add|atomic_fadd\.ugm\.d32",
    "atomic_add_double": r"_atomic_add_f64|atomic_fadd\.ugm\.d64",
    "dot4": r"v_dot4|dp4a",
    "group_sum": r"ds_swizzle",
    "matrix": r"v_mfma|v_wmma|dpas",
}
# Our own refusals, and that of Intel's compiler. A crash is no refusal.
REFUSED = r"error: .*(device lacks|the target is|Unsupported call to \S+dp4a)"

# What is safe, from LLVM's table of AMD's chips. CDNA 2 (gfx90a) and RDNA 3 (gfx1100) do have float
# atomics, but not for fine-grained memory. RDNA 4 (gfx1201) gets its own from Clang 20 on.
GCN = {"group_sum": "amdgcn"}
DOT = GCN | {"dot4": "amdgcn"}
CDNA = DOT | {"matrix": "mfma"}
RDNA3 = GCN | {"dot4": "amdgcn_gfx11"}
ROCM = [
    (clang(19, "gfx803"), GCN),
    (clang(19, "gfx906"), DOT),
    (clang(19, "gfx90a"), CDNA),
    (clang(19, "gfx942"), CDNA | {"atomic_add_float": "amdgcn", "atomic_add_double": "amdgcn"}),
    (clang(19, "gfx1010"), GCN),
    (clang(19, "gfx1030"), DOT),
    (clang(19, "gfx1100"), RDNA3 | {"matrix": "wmma"}),
    (clang(19, "gfx1201"), RDNA3 | {"matrix": "wmma_gfx12"}),
    (clang(19, "gfx1201", wave64=True), RDNA3 | {"matrix": "wmma_gfx12_w64"}),
    # This release claims more built-ins for RDNA 3 than it can compile.
    (clang(15, "gfx1100", wave64=True), RDNA3 | {"matrix": "wmma_w64"}),
]
# From the table of platforms in Intel's compiler.
XE_HP = {"dot4": "intel", "atomic_add_float": "intel"}
NEO = {
    "skl": {},
    "icllp": {},
    "tgllp": {"dot4": "intel"},
    "dg2": XE_HP | {"matrix": "xmx_8"},
    "pvc": XE_HP | {"matrix": "xmx_16"},
}

# A user's program, with options that name every vendor's instructions at once.
FOREIGN = (
    loops.SOURCE[0].read_text() + use_header.SOURCE,
    "-DATOMICS "
    + " ".join(
        f"-D{variable(key(name))}_{method.name.upper()}"
        for name, primitive in PRIMITIVES.items()
        for method in primitive.methods
        if method.kind == "instruction"
    ),
)
ASSEMBLY = language.SOURCE, "-DASSEMBLY"


def offered(dialect, extensions=(), claims=None):
    """The programs with raw instructions that a probe of such a GPU would try, by what and how."""
    bench = SimpleNamespace(extensions=extensions, claims=claims, on_cpu=False)
    session = SimpleNamespace(bench=bench, value={"language.inline_assembly": dialect}.get)
    return {
        (name, method.name): loops.program(name, method.name, "", doubles=bool(dialect))
        for name in PRIMITIVES
        for method in primitives.candidates(session, name)
        if method.kind == "instruction"
    } | {("matrix", form.name): form.program for form in peak.forms(session, "matrix")}


def claimed_by(system):
    said = systems.output(*system, "python3", "-m", "tests.vendors.claims").stdout
    extensions, claims = json.loads(said)
    return extensions, Claims(*claims)


def instructions(result):
    assert not isinstance(result, BuildError), result.log[-1500:]
    code = "".join(listing for listings in result.values() for listing in listings)
    assert code
    return {name for name, pattern in PATTERNS.items() if re.search(pattern, code)}


def refused(result):
    return isinstance(result, BuildError) and re.search(REFUSED, result.log)


def check(compiler, offers, safe, *others):
    """The offers that build are the safe ones. Gives the results of the `others`."""
    programs = [(text_of(files), options) for files, options in (*offers.values(), *others)]
    foreign, *results = compiler.build([FOREIGN, *programs])
    built = {}
    for offer, result in zip(offers, results, strict=False):
        if isinstance(result, BuildError):
            assert refused(result), (offer, result.log[-1500:])
        else:
            built[offer] = instructions(result)
    assert built == {(what, how): {what} for what, how in safe.items()}
    # No macro tells Ice Lake from Tiger Lake, so there the program cannot fall back.
    if compiler.name == "neo-icllp":
        assert refused(foreign)
    else:
        assert instructions(foreign) == safe.keys() - {"matrix"}
    return results[len(offers) :]


@pytest.mark.parametrize(("compiler", "safe"), ROCM, ids=[compiler.name for compiler, _ in ROCM])
def test_amds_chips_under_rocm(compiler, safe):
    [assembly] = check(compiler, offered("amdgcn"), safe, ASSEMBLY)
    assert "v_mul_lo_u32" in assembly["use_assembly"][0]


def test_the_standard_float_atomic_is_refused_where_amds_instruction_is_unsafe():
    files, options = loops.program("atomic_add_float", "standard", "-cl-std=CL2.0")
    assert all(map(refused, clang(19, "gfx90a").build([(text_of(files), options)])))


def test_amds_chips_under_mesa_get_no_raw_instruction():
    """Its compiler knows no target, so it has neither built-ins nor assembly."""
    offers = offered(None, *claimed_by(systems.radeonsi("polaris10")))
    [assembly] = check(compilers.radeonsi("polaris10"), offers, {}, ASSEMBLY)
    assert refused(assembly)


@pytest.mark.parametrize("chip", NEO)
def test_intels_chips(chip):
    check(compilers.neo(chip), offered(None, *claimed_by(systems.neo(chip))), NEO[chip])


def test_intels_compiler_is_given_no_assembly_and_no_float_atomic_that_it_would_accept():
    """An edited profile may name PTX. The standard's atomic is emulated on this chip."""
    forms = Half(2, ptx=True), Matrix("MMA_K16"), Matrix("XMX_8")
    standard = loops.program("atomic_add_float", "standard", "-cl-std=CL3.0")
    programs = [standard, ASSEMBLY, loops.program("dot4", "ptx", ""), *(f.program for f in forms)]
    atomic, *others = compilers.neo("tgllp").build([(text_of(f), o) for f, o in programs])
    assert instructions(atomic) == set()
    assert all(map(refused, others))
