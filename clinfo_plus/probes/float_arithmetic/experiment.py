"""A compiler may fuse a multiply with an add, and a device may flush denormal floats to zero.

One launch computes every form on operands that it reads from memory. The program has no options and
no pragma, so it shows what a user's kernel gets by default.
"""

from pathlib import Path

import numpy as np
import pyopencl as cl

from clinfo_plus.device import api, verification
from clinfo_plus.device.bench import Program
from clinfo_plus.device.session import Session
from clinfo_plus.probes.float_arithmetic import CONTRACTION, DENORMALS
from clinfo_plus.probes.float_arithmetic.inference import FORMS, OPERANDS, Samples, infer
from clinfo_plus.profile.model import Check

SOURCE = Path(__file__).with_name("float_arithmetic.cl")


def programs(session: Session) -> list[Program]:
    return [(SOURCE, "")]


def _claims_denormals(device: cl.Device) -> bool | None:
    answer = api.query("clGetDeviceInfo", device.int_ptr, name=cl.device_info.SINGLE_FP_CONFIG)
    config = api.numbers(answer, "Q")
    return bool(config[0] & cl.device_fp_config.DENORM) if config else None


def measure(session: Session) -> Samples:
    bench = session.bench
    # By work-item, form and operand. A kernel that does nothing leaves answers that fit no model.
    operands = np.array([OPERANDS[form] for form in FORMS], np.uint32).swapaxes(0, 1)
    cells = bench.upload(operands)
    bench.run(bench.kernel(SOURCE, "float_forms"), (len(operands),), (1,), cells, 0)
    answers = bench.read(cells).reshape(operands.shape)[:, :, 0].T.tolist()
    return Samples(
        answers=dict(zip(FORMS, answers, strict=True)), claimed=_claims_denormals(bench.device)
    )


def verify(session: Session) -> list[Check]:
    return [
        check
        for key in (CONTRACTION, DENORMALS)
        for check in verification.remeasure(session, [key], lambda: infer(measure(session)))
    ]
