"""Each work-item says which sub-group it is in. Sums and broadcasts must agree with that."""

from pathlib import Path

import numpy as np

from clinfo_plus.device import feature_tests
from clinfo_plus.device.feature_tests import LANGUAGES, expect
from clinfo_plus.device.session import Session
from clinfo_plus.probes.sub_groups.inference import Samples, infer
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Check

SOURCE = Path(__file__).with_name("sub_groups.cl")
WIDE_GROUP = 256


def measure(session: Session) -> Samples:
    bench = session.bench
    samples = Samples(
        test=Test(flaws={}, unbuilt=[], claimed=None), group=0, size=0, extension=False
    )

    def test(options: str) -> None:
        kernel = bench.kernel(SOURCE, "use_sub_groups", options)
        group = bench.group_for(kernel, WIDE_GROUP)
        data, out = bench.random.integers(1, 1 << 20, group, np.uint32), bench.output(6 * group)
        bench.run(kernel, (group,), (group,), bench.upload(data), out)
        ids, lanes, sizes, sums, firsts, known = bench.read(out).reshape(6, group)
        for members in (ids == id for id in np.unique(ids)):
            count = int(members.sum())
            expect([sorted(lanes[members]), sizes[members]], [range(count), [count] * count])
            expect(sums[members], [data[members].sum()] * count)
            expect(firsts[members], data[members & (lanes == 0)].repeat(count))
        samples["group"], samples["size"] = group, int(sizes.max())
        samples["extension"] = bool(known[0])

    claimed = (
        "cl_khr_subgroups" in bench.extensions or "__opencl_c_subgroups" in bench.claims.features
    )
    samples["test"] = feature_tests.run(session, "sub-groups", test, claimed, LANGUAGES)
    return samples


def verify(session: Session) -> list[Check]:
    return feature_tests.verify(session, infer(measure(session)))
