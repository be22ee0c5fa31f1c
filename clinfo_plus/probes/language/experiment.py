"""One small kernel for each feature, each in a program of its own."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from clinfo_plus.device import feature_tests
from clinfo_plus.device.bench import Array, Bench, Program
from clinfo_plus.device.feature_tests import GROUP, LANGUAGES, expect
from clinfo_plus.device.session import Session
from clinfo_plus.probes.language import DIALECTS
from clinfo_plus.probes.language.inference import Samples, infer
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Check

DIALECT = Path(__file__).with_name("dialect.cl")
SOURCE = DIALECT, Path(__file__).with_name("language.cl")
GROUPS = 2


def programs(session: Session) -> list[Program]:
    """Not the assembly, which may crash a compiler."""
    return [(SOURCE, f"-D{name}") for name in ("GENERIC", "COLLECTIVES")]


def _run(bench: Bench, name: str, options: str) -> tuple[Array, Array]:
    """Random data with a row for each group, and the kernel's three answers for each element."""
    kernel = bench.kernel(SOURCE, f"use_{name}", f"-D{name.upper()} {options}".strip())
    shape = GROUPS, bench.group_for(kernel, GROUP)
    data = bench.random.integers(1, 1 << 20, shape, np.uint32)
    out = bench.output(3 * data.size)
    bench.run(kernel, (data.size,), shape[1:], bench.upload(data), out, bench.local(4 * shape[1]))
    return data, bench.read(out).reshape(3, *shape)


def measure(session: Session) -> Samples:
    bench, dialects = session.bench, []

    def generic(options: str) -> None:
        data, found = _run(bench, "generic", options)
        expect(found, [data + row + (data % 3 == row) * 100 for row in range(3)])

    def collectives(options: str) -> None:
        data, found = _run(bench, "collectives", options)
        expect(found, np.broadcast_arrays(data.sum(1)[:, None], data.cumsum(1), data[:, -1:]))

    def assembly(options: str) -> None:
        data, (products, dialect, _) = _run(bench, "assembly", options)
        expect(products, data * data)
        dialects.append(DIALECTS[bool(dialect[0, 0])])

    def standard(name: str, test: Callable[[str], None]) -> Test:
        claimed = feature_tests.in_language(session, name)
        return feature_tests.run(session, name.replace("_", " "), test, claimed, LANGUAGES)

    return Samples(
        generic=standard("generic_address_space", generic),
        collectives=standard("work_group_collective_functions", collectives),
        assembly=feature_tests.run(session, "inline assembly", assembly, None),
        dialect=dialects[0] if dialects else None,
    )


def verify(session: Session) -> list[Check]:
    return feature_tests.verify(session, infer(measure(session)))
