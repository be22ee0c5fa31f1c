"""The host stores its own pointers in shared memory, and a kernel writes through them.

That works only if both see the memory at one address.
"""

from pathlib import Path

import numpy as np

from clinfo_plus.device import feature_tests
from clinfo_plus.device.bench import Bench, Program
from clinfo_plus.device.feature_tests import expect
from clinfo_plus.device.session import Session
from clinfo_plus.probes.svm.inference import infer
from clinfo_plus.probes.svm.memory import COARSE_BIT, FINE_BIT, FINE_GRAIN, SharedArray
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Check

SOURCE = Path(__file__).with_name("svm.cl")
COUNT = 64


def programs(session: Session) -> list[Program]:
    return [] if session.bench.claims.svm is None else [(SOURCE, "")]


def _share(bench: Bench, fine: bool) -> None:
    with SharedArray(bench, FINE_GRAIN if fine else 0, 2 * COUNT, np.uint64) as shared:
        order = bench.random.permutation(COUNT)
        with shared.on_host() as words:
            words[:COUNT], words[COUNT:] = shared.address + 8 * (COUNT + order), 0
        bench.run(bench.kernel(SOURCE, "write_through"), (COUNT,), (1,), shared.argument)
        expect(shared.read()[COUNT + order], np.arange(1, COUNT + 1))


def measure(session: Session) -> dict[str, Test]:
    bench, bits = session.bench, session.bench.claims.svm or 0
    return {
        "coarse": feature_tests.run(
            session, "coarse SVM", lambda _: _share(bench, False), bool(bits & COARSE_BIT)
        ),
        "fine": feature_tests.run(
            session, "fine SVM", lambda _: _share(bench, True), bool(bits & FINE_BIT)
        ),
    }


def verify(session: Session) -> list[Check]:
    return feature_tests.verify(session, infer(measure(session)))
