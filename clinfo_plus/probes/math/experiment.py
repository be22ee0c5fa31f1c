"""Is native_* good enough?

The specification bounds the error of each ordinary function and says nothing of its native form.
We compare both with doubles on the host over a fixed set of arguments, try the special values,
and time a loop of each.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl

from clinfo_plus.device import contention, faults
from clinfo_plus.device.bench import MAX_LOOP, Array, Bench, Launch, Program, poison
from clinfo_plus.device.session import Session
from clinfo_plus.probes.math.inference import Accuracy, Samples
from clinfo_plus.profile.timings import Timing, figure

SOURCE = Path(__file__).with_name("math.cl")
GROUP = 64
ARGUMENTS, ARGUMENTS_IF_INTERPRETED = 1 << 16, 1 << 10
SPECIALS = {"denormal": [1e-40], "zero": [0.0, -0.0], "infinity": [np.inf, -np.inf]}
STEP = 2.0**-14  # exact in a float between 1 and 4
LOOP_TOLERANCE = 0.02


class Function(NamedTuple):
    exact: Callable[[Array, Array], Array]
    low: float
    high: float  # a positive range is sampled evenly in its logarithm
    limit: float  # the specification's, in ulp
    embedded_limit: float
    parameters: str = "x"


_WIDE = 2.0**-20, 2.0**20
FUNCTIONS = {
    "rsqrt": Function(lambda x, _: 1 / np.sqrt(x), *_WIDE, 2, 4),
    "sqrt": Function(lambda x, _: np.sqrt(x), *_WIDE, 3, 4),
    "recip": Function(lambda x, _: 1 / x, *_WIDE, 2.5, 3),
    "divide": Function(np.divide, *_WIDE, 2.5, 3, "x,y"),
    "sin": Function(lambda x, _: np.sin(x), -np.pi, np.pi, 4, 4),
    "cos": Function(lambda x, _: np.cos(x), -np.pi, np.pi, 4, 4),
    "exp": Function(lambda x, _: np.exp(x), -10, 10, 3, 4),
    "log": Function(lambda x, _: np.log(x), *_WIDE, 3, 4),
}


def ulp_errors(found: Array, exact: Array) -> Array:
    """In units of the gap between the two floats that enclose each exact answer."""
    _, exponents = np.frexp(exact)
    return np.asarray(np.abs(found - exact) / np.ldexp(1.0, np.maximum(exponents - 24, -149)))


def special_result(found: Array, exact: Array, if_flushed: Array) -> str:
    """What some special arguments gave, in words."""

    def matches(wanted: Array) -> bool:
        close = np.isclose(found, wanted, rtol=1e-3, atol=0, equal_nan=True)
        return bool(np.all(close & (np.isnan(wanted) | (np.signbit(found) == np.signbit(wanted)))))

    if matches(exact):
        return "right"
    if matches(if_flushed):
        return "flushed to zero"
    return f"gives {', '.join(f'{x:g}' for x in found)} for {', '.join(f'{x:g}' for x in exact)}"


def _options(name: str) -> str:
    call = f"{name}({FUNCTIONS[name].parameters})"
    return f"-DORDINARY={call} -DNATIVE=native_{call}"


class _Experiment:
    def __init__(self, bench: Bench, name: str) -> None:
        self._bench, self.function = bench, FUNCTIONS[name]
        self._kernel = bench.kernel(SOURCE, "evaluate", _options(name))
        self._group = bench.group_for(self._kernel, GROUP)

    def launch(self, buffers: tuple[cl.Buffer, ...], native: bool, rounds: int) -> Launch:
        arguments = (*buffers, int(native), rounds, np.float32(STEP))
        return Launch(self._kernel, (buffers[0].size // 4,), (self._group,), arguments)

    def buffers(self, x: Array, y: Array) -> tuple[cl.Buffer, ...]:
        return self._bench.upload(x), self._bench.upload(y), self._bench.output(len(x))

    def evaluate(self, x: Array, y: Array, native: bool, rounds: int = 1) -> Array:
        buffers = self.buffers(x, y)
        self._bench.enqueue(self.launch(buffers, native, rounds))
        return self._bench.read(buffers[2], np.float32)

    def exact(self, x: Array, y: Array) -> Array:
        return self.function.exact(x.astype(np.float64), y.astype(np.float64))

    def accuracy(self, count: int, native: bool) -> Accuracy | None:
        # Seeded, so that every probe of a device finds the same worst case.
        shares = np.random.default_rng(0).random((2, count))
        low, high = self.function.low, self.function.high
        spread = low * (high / low) ** shares if low > 0 else low + (high - low) * shares
        x, y = spread.astype(np.float32)
        found, exact = self.evaluate(x, y, native), self.exact(x, y)
        if np.any(found.view(np.uint32) == poison(1, np.uint32)):
            raise faults.ProbeError("the kernel left answers unwritten")
        if not np.allclose(found, exact, rtol=0.1, atol=0.1):
            return None
        details: dict[str, Any] = {"range": [figure(low), figure(high)], "arguments": count}
        # Near a zero of the function, a tiny error is a great many ulp.
        if np.any(exact < 0):
            details["absolute_error"] = figure(np.abs(found - exact).max())
        worst = float(ulp_errors(found, exact).max())
        return Accuracy(worst_ulp=worst, evidence=details | self._specials(native))

    def _specials(self, native: bool) -> dict[str, str]:
        results = {}
        for name, values in SPECIALS.items():
            x, y = np.resize(np.array(values, np.float32), GROUP), np.full(GROUP, 2, np.float32)
            flushed = x * 0 if name == "denormal" else x
            answers = self.evaluate(x, y, native), self.exact(x, y), self.exact(flushed, y)
            results[name] = special_result(
                *(row[: len(values)].astype(np.float32) for row in answers)
            )
        return results


def _time_both(session: Session, experiment: _Experiment) -> list[Timing] | str:
    bench, stopwatch = session.bench, session.stopwatch
    starts = 1 + np.arange(GROUP, dtype=np.float32) / GROUP
    x = np.tile(starts, bench.limits.compute_units * (4 if bench.on_cpu else 32))
    buffers = experiment.buffers(x, x + 1)
    seconds = stopwatch.long_enough(0.001)
    rounds = stopwatch.size(lambda n: experiment.launch(buffers, False, n), 16, MAX_LOOP, seconds)
    arguments = starts + STEP * np.arange(rounds)[:, None]
    terms = experiment.exact(arguments, arguments + 1)
    for native in (False, True):
        errors = experiment.evaluate(x, x + 1, native, rounds).reshape(-1, GROUP) - terms.sum(0)
        if not np.all(np.abs(errors) <= LOOP_TOLERANCE * np.abs(terms).sum(axis=0)):
            return "a loop of it gave wrong sums, so its time means nothing"
    launches = {native: experiment.launch(buffers, native, rounds) for native in (False, True)}
    return list(stopwatch.compare(launches, 7).values())


def programs(session: Session, name: str) -> list[Program]:
    return [(SOURCE, _options(name))]


def measure(session: Session, name: str) -> Samples:
    experiment, interpreted = _Experiment(session.bench, name), contention.is_interpreted(session)
    count, function = ARGUMENTS_IF_INTERPRETED if interpreted else ARGUMENTS, FUNCTIONS[name]
    with np.errstate(all="ignore"):
        return Samples(
            ordinary=experiment.accuracy(count, native=False),
            native=experiment.accuracy(count, native=True),
            limit=function.embedded_limit if session.bench.limits.embedded else function.limit,
            timings=faults.INTERPRETED if interpreted else _time_both(session, experiment),
        )
