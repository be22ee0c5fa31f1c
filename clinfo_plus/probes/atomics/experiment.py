"""All work-items take tickets from one counter. If it is not atomic, two get the same ticket."""

import functools
from pathlib import Path

import numpy as np

from clinfo_plus.device import contention, feature_tests
from clinfo_plus.device.bench import Program
from clinfo_plus.device.feature_tests import GROUP, LANGUAGES, expect
from clinfo_plus.device.session import Session
from clinfo_plus.probes.atomics.inference import infer
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Check

SOURCE = Path(__file__).with_name("atomics.cl")
GROUPS, ROUNDS = 32, 128


def programs(session: Session) -> list[Program]:
    return [(SOURCE, f"-D{family}") for family in ("INT32", "INT64", "C11")]


def _contend(session: Session, family: str, options: str) -> None:
    bench = session.bench
    kernel = bench.kernel(SOURCE, "take_tickets", f"-D{family} {options}".strip())
    # Steps of three quarters of 2^32 carry into the upper half of a 64-bit counter.
    dtype, step = (np.uint64, 3 << 30) if family == "INT64" else (np.uint32, 3)
    group, modulus = bench.group_for(kernel, GROUP), 256 ** np.dtype(dtype).itemsize
    groups, rounds = (2, 2) if contention.is_interpreted(session) else (GROUPS, ROUNDS)
    items = groups * group
    cells, out = bench.upload(np.zeros(2, dtype)), bench.output(4 * items, dtype)
    bench.run(kernel, (items,), (group,), cells, out, step, rounds)
    tickets, local_tickets, won, won_locally = bench.read(out, dtype).reshape(4, groups, group)

    def total(takers: int) -> int:
        return int(step * sum(range(takers * rounds)) % modulus)

    expect(bench.read(cells, dtype)[0], dtype(step * items * rounds % modulus))
    expect([int(tickets.sum(dtype=dtype)), int(won.sum())], [total(items), 1])
    expect(local_tickets.sum(axis=1, dtype=dtype).tolist(), [total(group)] * groups)
    expect(won_locally.sum(axis=1), [1] * groups)


def measure(session: Session) -> dict[str, Test]:
    listed = session.bench.extensions
    claims = {
        "INT32": "cl_khr_global_int32_base_atomics" in listed,
        "INT64": "cl_khr_int64_base_atomics" in listed,
        "C11": feature_tests.in_language(session, "atomic_scope_device"),
    }
    return {
        family: feature_tests.run(
            session,
            f"{family.lower()} atomics",
            functools.partial(_contend, session, family),
            claimed,
            LANGUAGES if family == "C11" else [""],
        )
        for family, claimed in claims.items()
    }


def verify(session: Session) -> list[Check]:
    return feature_tests.verify(session, infer(measure(session)))
