"""Launch every kernel of the audit at a small size, in one process, and name those that ran.

Each of the audit's own children would start Oclgrind's log afresh.
"""

import importlib
import json

import pyopencl as cl

from clinfo_plus import audit_tests
from clinfo_plus.audit_tests import sweep
from clinfo_plus.audit_tests.rig import Rig, Setup, Skipped, WrongAnswer
from clinfo_plus.sweeps import cases, program
from tests.support.audits import AREAS

OCLGRIND = cases.Requirements(
    version=(1, 2), language="-cl-std=CL2.0", elements=("long", "ulong", "double")
)


def written():
    for area in AREAS:
        for name in audit_tests.names_in(area):
            yield name, importlib.import_module(f"clinfo_plus.audit_tests.{area}.{name}")


def main():
    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue, ran = cl.CommandQueue(context), {}
    for name, test in written():
        try:
            test.run(Rig(queue, Setup(slow=True)))
            ran[name] = "passed"
        except (Skipped, WrongAnswer, cl.Error) as error:
            ran[name] = str(error)[:200]
    for chosen in cases.programs([c for c in cases.everything().values() if not c.lack(OCLGRIND)]):
        generated = program.program(chosen, OCLGRIND, slow=True)
        ran |= {case.key: "passed" for case in chosen}
        ran |= {k: m.flaw for k, m in sweep.mismatches(Rig(queue, Setup(slow=True)), generated)}
    print(json.dumps(ran))


if __name__ == "__main__":
    main()
