"""Running the program of a sweep and judging its results. Each bug report has a copy."""

import io
import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from clinfo_plus.audit_tests.rig import Array, Rig

GROUP = 16


class Result(NamedTuple):
    """What one statement of a kernel must store. Each array has a row for each work-item."""

    key: str
    call: str  # for people, with {a}, {b} and {c} for its arguments
    offset: int  # in the output, in bytes
    stride: int  # in elements, from one work-item's to the next
    lanewise: bool  # whether each lane depends only on that lane of the arguments
    arguments: Sequence[Array]
    low: Array
    high: Array
    free: Array  # where any result is allowed


class Kernel(NamedTuple):
    name: str
    inputs: Array
    output_bytes: int
    results: Sequence[Result]


class Program(NamedTuple):
    source: str
    options: str
    kernels: Sequence[Kernel]


class Mismatch(NamedTuple):
    """The smallest input for which a result is wrong, in words."""

    flaw: str
    arguments: list[str]
    expected: str
    actual: str


def mismatches(rig: Rig, program: Program) -> Iterator[tuple[str, Mismatch]]:
    """Each with the key of its result."""
    built = rig.build(program.source, program.options)
    for each in program.kernels:
        kernel, items = rig.kernel(built, each.name), len(each.results[0].low)
        group, out = math.gcd(items, rig.group(kernel, GROUP)), rig.output(each.output_bytes, "u1")
        rig.launch(kernel, (items,), (group,), rig.upload(each.inputs), out)
        output = rig.read(out, "u1")
        for result in each.results:
            found = _found(result, output)
            if (wrong := is_wrong(result, found)).any():
                yield result.key, _smallest(result, found, wrong)


def _found(result: Result, output: Array) -> Array:
    items, lanes = result.low.shape
    values = np.frombuffer(output.data, result.low.dtype, items * result.stride, result.offset)
    return np.ascontiguousarray(values.reshape(items, result.stride)[:, :lanes])


def _ranks(values: Array) -> Array:
    """Integers in the order of the values, with -0 before +0 and every NaN last."""
    if values.dtype.kind != "f":
        return values
    bits = values.view(f"i{values.itemsize}")
    last = np.iinfo(bits.dtype).max
    return np.where(np.isnan(values), last, np.where(bits < 0, bits ^ last, bits))


def is_wrong(result: Result, found: Array) -> Array:
    if found.tobytes() == result.low.tobytes():
        return np.zeros(found.shape, bool)
    ranks = _ranks(found)
    return np.asarray(((ranks < _ranks(result.low)) | (ranks > _ranks(result.high))) & ~result.free)


@np.errstate(all="ignore")
def _sizes(argument: Array) -> Array:
    """Near 1 a float is as plain as a small integer."""
    powers: Array = abs(np.log2(abs(argument.astype(float))))
    return np.nan_to_num(powers, nan=2000, posinf=8)


def _smallest(result: Result, found: Array, wrong: Array) -> Mismatch:
    sizes = map(_sizes, result.arguments)
    size = sum(each if result.lanewise else each.sum(axis=1, keepdims=True) for each in sizes)
    row, lane = np.unravel_index(np.argmin(np.where(wrong, size, np.inf)), wrong.shape)
    # Whole vectors, since a fault may depend on the other lanes.
    lanes = ([*map(str, each[row])] for each in result.arguments)
    arguments = [f"({', '.join(each)})" if each[1:] else each[0] for each in lanes]
    low, high, actual = (str(each[row, lane]) for each in (result.low, result.high, found))
    expected = low if low == high else f"between {low} and {high}"
    where = "" if wrong.shape[1] == 1 else f" in lane {lane}"
    call = result.call.format(**dict(zip("abc", arguments, strict=False)))
    return Mismatch(f"{call} is {actual}{where}, not {expected}", arguments, expected, actual)


def files_of(program: Program) -> dict[str, bytes]:
    """What `load` reads."""
    arrays: dict[str, Any] = {}

    def stored(array: Array) -> dict[str, str]:
        arrays[name := f"array_{len(arrays)}"] = array
        return {"array": name}

    layout = json.dumps([program.options, program.kernels], default=stored, indent=1)
    np.savez_compressed(data := io.BytesIO(), **arrays)
    texts = {"kernel.cl": program.source, "layout.json": f"{layout}\n"}
    return {name: text.encode() for name, text in texts.items()} | {"data.npz": data.getvalue()}


def load(folder: Path) -> Program:
    with np.load(folder / "data.npz") as arrays:
        layout = (folder / "layout.json").read_text()
        options, kernels = json.loads(layout, object_hook=lambda named: arrays[named["array"]])
    whole = [Kernel(*each)._replace(results=[*map(Result._make, each[-1])]) for each in kernels]
    return Program((folder / "kernel.cl").read_text(), options, whole)
