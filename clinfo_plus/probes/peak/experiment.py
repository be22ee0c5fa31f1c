"""Peak arithmetic, by every form of kernel that could work.

Each kernel's answer depends on every step, so a loop that the compiler or the driver cut short
shows in the output and never as a record rate.
"""

import functools

from clinfo_plus.device import faults
from clinfo_plus.device.bench import Program
from clinfo_plus.device.session import Session
from clinfo_plus.probes import primitives
from clinfo_plus.probes.peak.forms import Form, Half, Matrix, Plain
from clinfo_plus.probes.primitives import loops
from clinfo_plus.profile.timings import Rate

SECONDS = 0.005
# By dialect. Each builds only for a chip that has its instruction.
_MATRIX_FORMS = {
    "ptx": ["MMA_K16", "MMA_K8"],
    "amdgcn": ["WMMA", "WMMA_W64", "WMMA_GFX12", "WMMA_GFX12_W64", "MFMA"],
}


def _widths(session: Session, element: str, narrowest: int = 1) -> list[int]:
    """Some compilers fill a vector unit from neighbouring work-items, and others from a vector."""
    native = session.bench.limits.vector_widths[element]
    widths = {native if native in (2, 4, 8, 16) else narrowest}
    return sorted(widths if session.value("simd.group_size") == 1 else widths | {narrowest})


def forms(session: Session, name: str) -> list[Form]:
    dialect = session.value("language.inline_assembly")
    if name == "half":
        plain = map(Half, _widths(session, "half", 2)) if session.value("fp16.arithmetic") else ()
        return [*plain, *([Half(2, ptx=True)] if dialect == "ptx" else [])]
    if name == "matrix":
        names = _MATRIX_FORMS.get(dialect, [])
        if "cl_intel_subgroup_matrix_multiply_accumulate" in session.bench.extensions:
            # Only the smallest sub-group size is defined, though a larger one may build.
            smallest = min(session.bench.claims.widths, default=0)
            names = [f"XMX_{smallest}"] if smallest in (8, 16) else []
        return [*map(Matrix, names)]
    element, options = (
        {"int32": "uint"}.get(name, name),
        session.doubles() if name == "double" else "",
    )
    return [Plain(element, width, options) for width in _widths(session, element)]


def programs(session: Session, name: str) -> list[Program]:
    return [] if name in ("int8", "matrix") else [form.program for form in forms(session, name)]


def working(session: Session, name: str) -> list[Form]:
    """The forms that give the right answer in a tiny launch. Of matrix forms, the first will do."""

    def test(form: Form) -> None:
        form.open(session.bench)
        session.bench.enqueue(form.launch(form.group, 3))
        try:
            form.check(form.group, 3)
        except faults.WrongOutputError as error:
            wrong.append(error)
            raise

    right, flaws, wrong = [], [], list[faults.ProbeError]()
    for form in forms(session, name):
        if flaw := session.attempt(f"peak by {form.name}", functools.partial(test, form)):
            flaws.append(flaw)
        elif name == "matrix":
            return [form]
        else:
            right.append(form)
    if wrong and not right:
        raise wrong[0]
    if not right:
        raise faults.ProbeError(flaws[0] if flaws else "we can reach no such unit on this device")
    return right


def rate(session: Session, form: Form | loops.Loop, operations: int) -> Rate:
    stopwatch = session.stopwatch
    items, rounds = stopwatch.workload(
        form.launch, form.group, form.rounds, stopwatch.long_enough(SECONDS)
    )
    timing = stopwatch.steady(form.launch(items, rounds))
    form.check(items, rounds)
    return Rate(amount=operations * rounds * items, timing=timing)


def measure(session: Session, name: str) -> dict[str, Rate]:
    if name != "int8":
        return {form.name: rate(session, form, form.operations) for form in working(session, name)}
    if not (method := session.value(primitives.key("dot4"))):
        raise faults.ProbeError("clp_dot4 has no method that works")
    loop = loops.loop(session, "dot4", method, session.value(primitives.OPTIONS) or "")
    return {method: rate(session, loop, 8 * loop.calls_per_round)}
