#!/usr/bin/env python3
"""Run the test of one fault, and exit 1 unless it passes. It needs only pyopencl.

    python3 run_test.py FOLDER [BUILD OPTIONS]

The folder has a test.py, or else a kernel.cl with its inputs and the results that are allowed.
"""

import json
import os
import runpy
import sys
import warnings

import pyopencl as cl

from clinfo_plus.audit_tests import sweep
from clinfo_plus.audit_tests.rig import Rig, Setup, Skipped, WrongAnswer
from clinfo_plus.worker.reproduce import HERE, find_device


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    os.environ.pop("PYOPENCL_BUILD_OPTIONS", None)
    warnings.simplefilter("ignore")
    report, folder = json.loads((HERE / "report.json").read_text()), HERE / sys.argv[1]
    device = find_device(report["device"])
    setup = Setup(" ".join(sys.argv[2:]), free_bytes=device.global_mem_size // 2)
    context = cl.Context([device])  # Intel's runtime frees one that Python does not hold
    rig = Rig(cl.CommandQueue(context), setup)
    try:
        if (folder / "test.py").exists():
            runpy.run_path(str(folder / "test.py"))["run"](rig)
        else:
            for key, mismatch in sweep.mismatches(rig, sweep.load(folder)):
                raise WrongAnswer(f"{key}: {mismatch.flaw}")
    except Skipped as error:
        print(f"NOT RUN: {error}")
        return 1
    except (WrongAnswer, cl.Error) as error:
        print(f"FAIL: {error}")
        return 1
    print("pass")
    return 0


if __name__ == "__main__":
    sys.exit(main())
