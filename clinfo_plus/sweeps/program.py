"""A set of cases as one program, with the data for its kernels."""

import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from clinfo_plus.audit_tests.rig import Array
from clinfo_plus.audit_tests.sweep import GROUP, Kernel, Program, Result
from clinfo_plus.sweeps import cases
from clinfo_plus.sweeps.cases import Case, Data, Requirements
from clinfo_plus.sweeps.table import Operand, suffix

# Some compilers take four times as long for a kernel of twice the size.
KERNEL_COST = 400
_PRAGMA = "#pragma OPENCL EXTENSION {} : enable\n"
_ALIGNMENT = 128  # of a long16
_EXTENSIONS = {"double": "cl_khr_fp64", "half": "cl_khr_fp16"}
_HEAD = f"""\
#define GROUP {GROUP}
#define IN(type, offset) ((global const type *)(in + offset))
#define OUT(type, offset) ((global type *)(out + offset))
"""
_KERNEL = """
kernel void {name}(global const uchar *restrict in, global uchar *restrict out)
{{
    size_t i = get_global_id(0);
{body}
}}
"""


def program(chosen: Sequence[Case], device: Requirements, *, slow: bool) -> Program:
    with_data = zip(chosen, cases.data(chosen, device, slow=slow), strict=True)
    kernels = _in_kernels(sorted(with_data, key=lambda pair: pair[0].width))
    writers = [_Writer(f"sweep_{number}", pairs) for number, pairs in enumerate(kernels)]
    used = {element for case in chosen for element in case.elements}
    pragmas = [_PRAGMA.format(name) for element, name in _EXTENSIONS.items() if element in used]
    options = device.language if any(case.sweep.language for case in chosen) else ""
    source = "".join([*pragmas, _HEAD, *(writer.source for writer in writers)])
    return Program(source, options or "", [writer.kernel for writer in writers])


def _in_kernels(pairs: Sequence[tuple[Case, Data]]) -> Iterator[list[tuple[Case, Data]]]:
    """The width decides the number of work-items, so a kernel has only one."""
    for _, alike in itertools.groupby(pairs, lambda pair: pair[0].width):
        kernel, cost = list[tuple[Case, Data]](), 0
        for case, data in alike:
            if kernel and cost + case.cost > KERNEL_COST:
                yield kernel
                kernel, cost = [], 0
            kernel.append((case, data))
            cost += case.cost
        yield kernel


class _Writer:
    """Of one kernel, and of the layout of its two buffers."""

    def __init__(self, name: str, pairs: Sequence[tuple[Case, Data]]) -> None:
        self._inputs, self._offsets = bytearray(), dict[bytes, int]()
        self._output_bytes, self._results = 0, list[Result]()
        body = [line for pair in pairs for line in self._lines(*pair)]
        self.source = _KERNEL.format(name=name, body="\n".join(f"    {line}" for line in body))
        inputs = np.frombuffer(self._inputs, np.uint8)
        self.kernel = Kernel(name, inputs, self._output_bytes, self._results)

    def _stored(self, values: Array, stride: int) -> int:
        padded = np.zeros((len(values), stride), values.dtype)
        padded[:, : values.shape[1]] = values
        if (content := padded.tobytes()) not in self._offsets:
            self._offsets[content] = len(self._inputs)
            self._inputs += content + bytes(-len(content) % _ALIGNMENT)
        return self._offsets[content]

    def _lines(self, case: Case, data: Data) -> Iterator[str]:
        code = _code(case)

        def stride(operand: Operand, pointer: str) -> int:
            return (
                4
                if operand.lanes == 3 and not (case.sweep.packed and pointer in code)
                else operand.lanes
            )

        first, result, at = case.arguments[0], case.result, self._output_bytes
        pairs = zip(data.arguments, case.arguments, strict=True)
        offsets = [self._stored(values, stride(kind, "{source}")) for values, kind in pairs]
        place = at, stride(result, "{target}")
        size = len(data.allowed.low) * place[1] * result.dtype.itemsize
        self._output_bytes += size + -size % _ALIGNMENT
        self._results.append(
            Result(
                case.key, _call(case), *place, case.sweep.lanewise, data.arguments, *data.allowed
            )
        )
        loads = (f"IN({kind}, {n})[i]" for kind, n in zip(case.arguments, offsets, strict=True))
        *declarations, statement = code.format(
            **dict(zip("abc", loads, strict=False)),
            out=f"OUT({result}, {at})[i]",
            source=f"IN({first.element}, {offsets[0]})",
            target=f"OUT({result.element}, {at})",
            own=f"array_{at}",
            A=first,
            R=result,
            n=suffix(case.width),
        ).split("\n")
        yield from (*declarations, statement if code.count(";") == 1 else f"{{ {statement} }}")


def _code(case: Case) -> str:
    code = case.sweep.code or _as_a_function(case)
    return code if code.endswith(";") else f"{{out}} = {code};"


def _as_a_function(case: Case) -> str:
    return f"{case.sweep.name}({', '.join(('{a}', '{b}', '{c}')[: len(case.arguments)])})"


def _call(case: Case) -> str:
    """How a message shows it."""
    code = case.sweep.code
    if moving := re.search(r"v(load|store)[\w{}]*", code):
        return f"{moving[0].format(n=suffix(case.width))} of {{a}}"
    if not code or code == "{a}" or ";" in code:
        return (
            ("what " + _as_a_function(case) + " stores")
            if case.sweep.variant
            else _as_a_function(case)
        )
    return code.replace("{n}", suffix(case.width)).replace("{R}", str(case.result))
