"""One folder for each probe. docs/architecture.md walks through one.

__init__.py     PROBES, the declaration. It imports neither numpy nor pyopencl.
experiment.py   measure(session) gives samples; verify(session), if present, tests a profile.
inference.py    infer(samples) gives findings, and uses no device.
*.cl            The kernels.
"""
