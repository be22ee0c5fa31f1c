"""Buffers between guard bands, compared bit for bit."""

import numpy as np
import pyopencl as cl

from clinfo_plus.device.bench import Array, Bench, round_up

GUARD_BYTES = 1024


class Guarded:
    """An array on the device. `arguments` are the buffer and the element at which it starts."""

    def __init__(self, bench: Bench, data: Array, *, sub_buffer: bool = False) -> None:
        self._bench = bench
        alignment = max(bench.limits.alignment, data.itemsize)
        guard = round_up(GUARD_BYTES, alignment) if sub_buffer else GUARD_BYTES
        self._guard = bench.random.integers(0, 256, guard, np.uint8)
        self._buffer = bench.upload(self._framed(data))
        self.arguments: tuple[cl.Buffer, int] = self._buffer, guard // data.itemsize
        if sub_buffer:
            self.arguments = bench.sub_buffer(self._buffer, guard, data.nbytes), 0

    def _framed(self, data: Array) -> Array:
        return np.concatenate([self._guard, data.ravel().view(np.uint8), self._guard])

    def write(self, data: Array) -> None:
        self._bench.write(self._buffer, self._framed(data))

    def flaw(self, wanted: Array) -> str | None:
        """How the buffer differs from `wanted` between untouched guards."""
        framed = self._framed(wanted)
        found = self._bench.read_result(self._buffer, framed)
        differs = found != framed
        if not differs.any():
            return None
        inside = slice(len(self._guard), -len(self._guard))
        wrong = np.flatnonzero(differs[inside].reshape(wanted.size, -1).any(axis=1))
        if not wrong.size:
            return "memory outside the buffer was overwritten"
        got = found[inside].view(wanted.dtype)[wrong[0]]
        return (
            f"{wrong.size} of {wanted.size} elements are wrong; "
            f"element {wrong[0]} is {got}, not {wanted.flat[wrong[0]]}"
        )
