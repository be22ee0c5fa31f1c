"""One kernel writes an image. Another samples it, with coordinates that go past its edges."""

from ctypes import byref, c_int, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path

import numpy as np
import pyopencl as cl

from clinfo_plus.device import api, faults, feature_tests
from clinfo_plus.device.bench import Bench, Program
from clinfo_plus.device.feature_tests import expect
from clinfo_plus.device.session import Session
from clinfo_plus.probes.images.inference import infer
from clinfo_plus.profile.features import Test
from clinfo_plus.profile.model import Check

SOURCE = Path(__file__).with_name("images.cl")
WIDTH, HEIGHT = 8, 5


def programs(session: Session) -> list[Program]:
    return [(SOURCE, "")] if session.bench.claims.images else []


def _create_image(bench: Bench) -> cl.Image:
    status, sizes = c_int(), map(c_size_t, (WIDTH, HEIGHT, 0))
    layout = (c_uint * 2)(cl.channel_order.RGBA, cl.channel_type.UNORM_INT8)
    owner = c_void_p(bench.context.int_ptr), c_uint64(cl.mem_flags.READ_WRITE)
    if not (image := api.create("clCreateImage2D", *owner, layout, *sizes, None, byref(status))):
        raise faults.DriverError("clCreateImage2D", status.value)
    return cl.Image.from_int_ptr(image, retain=False)


def _write_and_sample(bench: Bench) -> None:
    paint, sample = (bench.kernel(SOURCE, name) for name in ("paint_image", "sample_image"))
    image, pixels = (
        _create_image(bench),
        bench.random.integers(0, 256, (HEIGHT, WIDTH, 4), np.uint8),
    )
    wanted = np.pad(pixels, ((1, 1), (1, 1), (0, 0)), "edge")
    out = bench.output(wanted.size, np.float32)
    bench.run(
        paint, (WIDTH, HEIGHT), (1, 1), bench.upload((pixels / 255).astype(np.float32)), image
    )
    bench.run(sample, (WIDTH + 2, HEIGHT + 2), (1, 1), image, out)
    expect(np.round(bench.read(out, np.float32) * 255), wanted.ravel())


def measure(session: Session) -> Test:
    bench = session.bench
    return feature_tests.run(
        session, "images", lambda _: _write_and_sample(bench), bench.claims.images
    )


def verify(session: Session) -> list[Check]:
    return feature_tests.verify(session, infer(measure(session)))
