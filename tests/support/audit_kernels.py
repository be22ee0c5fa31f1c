"""Launch every kernel of the audit at a small size, and name the tests and cases that launched.

This is one process, since each of the audit's own children would start Oclgrind's log afresh. It
ends with a kernel that races, as a control. Results do not count: Oclgrind has faults of its own.
"""

import contextlib
import importlib
import json

import pyopencl as cl

from clinfo_plus import audit_tests
from clinfo_plus.audit_tests import sweep
from clinfo_plus.audit_tests.rig import Rig, Setup, Skipped, WrongAnswer
from clinfo_plus.sweeps import cases, program
from tests.support.audits import AREAS

# It has all but ctz.
OCLGRIND = cases.Requirements(language=None, elements=("long", "ulong", "double"))
# It cannot run the instruction that an optimizer makes of a rotation.
UNOPTIMIZED = {"rotated_constant": "-cl-opt-disable"}
RACE = "kernel void control(global int *out) { *out = get_global_id(0); }"


class Counting(Rig):
    launches = 0

    def launch(self, *arguments, **options):
        super().launch(*arguments, **options)
        self.launches += 1


def written():
    for area in AREAS:
        for name in audit_tests.names_in(area):
            yield name, importlib.import_module(f"clinfo_plus.audit_tests.{area}.{name}")


def main():
    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue, launched = cl.CommandQueue(context), []
    for name, test in written():
        rig = Counting(queue, Setup(UNOPTIMIZED.get(name, ""), slow=True))
        with contextlib.suppress(Skipped, WrongAnswer):
            test.run(rig)
        launched += [name] if rig.launches else []
    for chosen in cases.programs([c for c in cases.everything().values() if not c.lack(OCLGRIND)]):
        [*sweep.mismatches(rig, program.program(chosen, OCLGRIND, slow=True))]
        launched += [case.key for case in chosen]
    rig.launch(rig.kernel(rig.build(RACE), "control"), (2,), (1,), rig.output(1, "i4"))
    print(json.dumps(launched))


if __name__ == "__main__":
    main()
