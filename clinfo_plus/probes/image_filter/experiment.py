"""Texture units blend neighbouring pixels with a fixed-point weight, often of only 8 bits.

Between a pixel of 0 and a pixel of 1, the sample is that weight. The image holds floats, since a
filter may round its result to the precision of a narrower format. The full profile requires linear
filtering of RGBA floats. The embedded profile does not, so there the weights may fit no model.
"""

from ctypes import byref, c_int, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path

import numpy as np
import pyopencl as cl

from clinfo_plus.device import api, faults, verification
from clinfo_plus.device.bench import Bench, Program, expect
from clinfo_plus.device.session import Session
from clinfo_plus.probes import images
from clinfo_plus.probes.image_filter import KEY
from clinfo_plus.probes.image_filter.inference import FRACTIONS, Samples, infer
from clinfo_plus.profile.model import Check

SOURCE = Path(__file__).with_name("image_filter.cl")
# Red gives the weight. The other channels are the control, which shows that the image was read.
# With a width of 2, a driver that normalizes the coordinates does so exactly.
PIXELS = np.array([[0, 3, 5, 7], [1, 2, 6, 8]], np.float32)


def programs(session: Session) -> list[Program]:
    return [(SOURCE, "")] if session.value(images.KEY) else []


def _create_ramp(bench: Bench) -> cl.Image:
    status, sizes = c_int(), map(c_size_t, (len(PIXELS), 1, 0))
    layout = (c_uint * 2)(cl.channel_order.RGBA, cl.channel_type.FLOAT)
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    owner, data = (c_void_p(bench.context.int_ptr), c_uint64(flags)), c_void_p(PIXELS.ctypes.data)
    if not (image := api.create("clCreateImage2D", *owner, layout, *sizes, data, byref(status))):
        raise faults.DriverError("clCreateImage2D", status.value)
    return cl.Image.from_int_ptr(image, retain=False)


def _weights(bench: Bench) -> list[float]:
    # The first two places are the pixels' centres.
    places = np.array([(0.5 + fraction, 0.5) for fraction in (0, 1, *FRACTIONS)], np.float32)
    kernel, ramp = bench.kernel(SOURCE, "sample_ramp"), _create_ramp(bench)
    inputs, out = bench.upload(places), bench.output(4 * len(places), np.float32)
    bench.run(kernel, (len(places),), (1,), ramp, inputs, out)
    colours = np.nan_to_num(bench.read(out, np.float32), nan=-1).reshape(-1, 4)
    expect(np.round(colours[:2]), PIXELS, "linear filtering")
    return list(colours[2:, 0].tolist())


def measure(session: Session) -> Samples:
    if not session.value(images.KEY):
        return Samples(weights=[], flaw="the device has no images that work")
    weights: list[float] = []
    flaw = session.attempt("linear filtering", lambda: weights.extend(_weights(session.bench)))
    return Samples(weights=weights, flaw=flaw)


def verify(session: Session) -> list[Check]:
    return verification.remeasure(session, [KEY], lambda: infer(measure(session)))
