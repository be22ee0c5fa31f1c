"""The kinds of memory that a kernel's pointer can lead to, besides a plain buffer.

A driver may keep these in the host's memory, where a GPU's atomic instruction may do nothing.
"""

import functools
import mmap
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
from numpy.typing import DTypeLike

from clinfo_plus.device import faults
from clinfo_plus.device.bench import Array
from clinfo_plus.device.session import Session
from clinfo_plus.probes import svm
from clinfo_plus.probes.svm import memory

# For each, the key that says whether it works, the bit of the driver's claim, and its flags.
_SHARED = {
    "coarse-grained SVM": (svm.COARSE, memory.COARSE_BIT, 0),
    "fine-grained SVM": (svm.FINE, memory.FINE_BIT, memory.FINE_GRAIN),
    "SVM with atomics": (svm.FINE, memory.ATOMICS_BIT, memory.FINE_GRAIN | memory.WITH_ATOMICS),
}


class Zeros(NamedTuple):
    kind: str
    argument: Any  # for a kernel
    read: Callable[[], Array]


def of_each_kind(session: Session, dtype: DTypeLike) -> Iterator[Zeros]:
    """A page of zeros. Drivers copy the host's memory, and do not use it, unless it is aligned."""
    bench, flags = session.bench, cl.mem_flags
    for name, more in (("ALLOC_HOST_PTR", flags.COPY_HOST_PTR), ("USE_HOST_PTR", 0)):
        page = np.frombuffer(mmap.mmap(-1, mmap.PAGESIZE, mmap.MAP_PRIVATE), dtype)
        buffer = cl.Buffer(bench.context, getattr(flags, name) | more, hostbuf=page)
        read = functools.partial(bench.read, buffer, dtype)
        yield Zeros(f"a buffer with CL_MEM_{name}", buffer, read)
    for kind, (key, bit, svm_flags) in _SHARED.items():
        # An atomic on memory that the driver does not claim to share can fault the GPU.
        if not (session.value(key) and (bench.claims.svm or 0) & bit):
            continue
        try:
            shared = memory.SharedArray(bench, svm_flags, page.size, dtype)
        except faults.ProbeError:
            continue  # so no program can have such memory either
        with shared:
            with shared.on_host() as array:
                array[:] = 0
            yield Zeros(kind, shared.argument, shared.read)
