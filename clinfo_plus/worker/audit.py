"""The steps of an audit. `auditing.jobs` says what each gives."""

import base64
import importlib
import os
import re
import warnings
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any

import numpy as np
import pyopencl as cl

from clinfo_plus import audit_tests
from clinfo_plus.audit_tests import sweep
from clinfo_plus.audit_tests.rig import Rig, Setup, Skipped, WrongAnswer
from clinfo_plus.device import api, contention, faults
from clinfo_plus.device.session import Session
from clinfo_plus.profile import catalog
from clinfo_plus.profile.protocol import Result
from clinfo_plus.sweeps import cases, memory, program
from clinfo_plus.sweeps.allowed import Exact
from clinfo_plus.sweeps.cases import Requirements

_BUILD_FAILURES = (
    cl.status_code.BUILD_PROGRAM_FAILURE,
    cl.status_code.COMPILE_PROGRAM_FAILURE,
    cl.status_code.LINK_PROGRAM_FAILURE,
)


class _Rig(Rig):
    """It builds as the probes do, and so meets none of pyopencl's own failures."""

    def __init__(self, session: Session, setup: Setup) -> None:
        super().__init__(session.bench.queue, setup)
        self._session = session

    def compile(self, source: str, options: str) -> cl.Program:
        return api.build(self.context, self.device, source, options)

    def kernel(self, program: cl.Program, name: str) -> cl.Kernel:
        # The parent's patience begins again, for some drivers compile each kernel at its launch.
        self._session.before_launch(name)
        return api.create_kernel(program, name)

    def kernel_info(self, kernel: cl.Kernel, name: int) -> int:
        return api.kernel_size(kernel, self.device, name) or 1


class Steps:
    """Each public method is a step that a request can name."""

    def __init__(self, session: Session) -> None:
        self._session = session
        # The tests of linking and of binaries build through pyopencl.
        os.environ.pop("PYOPENCL_BUILD_OPTIONS", None)
        # Or one of pyopencl's would be quoted as the driver's last words before a crash.
        warnings.simplefilter("ignore")

    def plan(self, areas: Sequence[str], names: Sequence[str], broken: Sequence[str]) -> Result:
        plan = plan_for(_requirements(self._session), areas, names, broken)
        return Result(samples=plan | {"slow": contention.is_interpreted(self._session)})

    def run(
        self, area: str, name: str, keys: Sequence[str], setup: Mapping[str, Any], rounds: int
    ) -> Result:
        """Some cases of the sweeps, or with no `keys` a hand-written test."""
        options = f"{setup['options']} {self._session.bench.options}".strip()
        settings = Setup(**setup)._replace(options=options)
        generated = self._program(keys, slow=settings.slow) if keys else None
        try:
            for _ in range(rounds):
                rig = _Rig(self._session, settings)
                if not generated:
                    _test(area, name).run(rig)
                elif wrong := {k: each._asdict() for k, each in sweep.mismatches(rig, generated)}:
                    return Result(samples={"kind": "wrong", "wrong": wrong})
        except WrongAnswer as error:
            details = {"flaw": str(error), **error.details}
            return Result(samples={"kind": "wrong", "wrong": {name: details}})
        except Skipped as error:
            return Result(samples={"kind": "skipped", "reason": str(error)})
        except faults.FAILURES as error:
            if faults.code_of(error) not in _BUILD_FAILURES:
                raise
            reason = faults.BuildError(name, str(error)).summary
            return Result(samples={"kind": "unbuilt", "reason": reason}, build_failed=True)
        return Result(samples={"kind": "passed"})

    def describe(self, area: str, name: str) -> Result:
        test = _test(area, name)
        sentence = " ".join(str(test.__doc__).split())
        about = {"sentence": sentence, "rule": test.RULE, "reported_in": test.REPORTED_IN}
        return Result(samples=about)

    def files(self, keys: Sequence[str]) -> Result:
        """Of those cases, for a bug report. Nothing is built or launched."""
        known = [key for key in keys if key in cases.everything()]
        files = sweep.files_of(self._program(known, slow=False)) if known else {}
        packed = {n: base64.b64encode(zlib.compress(data)).decode() for n, data in files.items()}
        return Result(samples=packed)

    def _program(self, keys: Sequence[str], *, slow: bool) -> sweep.Program:
        chosen = [cases.everything()[key] for key in keys]
        return program.program(chosen, _requirements(self._session), slow=slow)


def plan_for(
    device: Requirements, areas: Sequence[str], names: Sequence[str], broken: Sequence[str]
) -> dict[str, Any]:
    """With no `names`, all that the areas have. `broken` are the controls that have failed."""

    def is_wanted(area: str, name: str) -> bool:
        return area in areas and (not names or name in names or area in names)

    everything = cases.everything()
    written = {name: area for area in catalog.AUDITED for name in audit_tests.names_in(area)}
    unloadable = {everything[key].result for key in broken}
    controls = [case for case in everything.values() if case.sweep.name == memory.CONTROL]
    chosen, skipped = [], []
    for case in (case for case in everything.values() if is_wanted(case.area, case.sweep.name)):
        is_control = case.sweep.name == memory.CONTROL
        if lack := case.lack(device):
            skipped.append((case.area, case.key, f"it needs {lack}"))
        elif not is_control and unloadable & {*case.arguments, case.result}:
            skipped.append((case.area, case.key, f"{memory.CONTROL} fails for one of its types"))
        elif not is_control:
            chosen.append(case)
    tests = [(area, name) for name, area in written.items() if is_wanted(area, name)]
    return {
        "names": [*written, *dict.fromkeys(case.sweep.name for case in everything.values())],
        "tests": [(*test, sorted(_calls(_test(*test)))) for test in tests],
        "controls": [case.key for case in controls if not case.lack(device)],
        "controls_wanted": is_wanted("memory", memory.CONTROL),
        "programs": [(each[0].area, [c.key for c in each]) for each in cases.programs(chosen)],
        "skipped": skipped,
    }


def _test(area: str, name: str) -> ModuleType:
    return importlib.import_module(f"clinfo_plus.audit_tests.{area}.{name}")


def _calls(test: ModuleType) -> set[str]:
    """The functions that its kernels call, without the widths in their names."""
    texts = (text for name, text in vars(test).items() if name.endswith("SOURCE"))
    called = {name for text in texts for name in re.findall(r"(\w+)\s*\(", text)}
    return called | {re.sub(r"(?<=[a-z])\d+", "", name) for name in called if _has_widths(name)}


def _has_widths(name: str) -> bool:
    return name.startswith(("convert_", "vload", "vstore"))


def _requirements(session: Session) -> Requirements:
    reported = session.entry.reported
    languages = reported.get("opencl_c_versions") or ["1.0"]
    newer = [each for each in languages if each in ("2.0", "3.0")]
    # A later device need offer no later language than 1.2.
    stated = max(languages) if max(languages) < "1.2" else reported.get("device_version", "")
    version = re.search(r"(\d+)\.(\d+)", stated)
    embedded = reported.get("profile") != "FULL_PROFILE"
    return Requirements(
        version=(int(version[1]), int(version[2])) if version else (1, 0),
        language=f"-cl-std=CL{max(newer)}" if newer else None,
        elements=[*_optional_types(session, session.bench.extensions, embedded=embedded)],
        denormals=bool(session.bench.device.single_fp_config & cl.device_fp_config.DENORM),
        embedded=embedded,
    )


def _optional_types(
    session: Session, extensions: Collection[str], *, embedded: bool
) -> Iterator[str]:
    """Only a host with extended or quadruple precision can check results of 64 bits."""
    if np.finfo(Exact).nmant in (63, 112):
        yield from ("long", "ulong") if not embedded or "cles_khr_int64" in extensions else ()
        if "cl_khr_fp64" in extensions and session.value("fp64.supported"):
            yield "double"
    if "cl_khr_fp16" in extensions and session.value("fp16.arithmetic"):
        yield "half"
