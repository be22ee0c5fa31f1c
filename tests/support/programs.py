"""Running a user's program on a machine."""

import json
import subprocess
import sys

from tests.support import runtimes

EXAMPLES = runtimes.ROOT / "examples"
PRELUDE = """
import json, warnings, numpy as np, pyopencl as cl, clinfo_plus
from clinfo_plus import characterize
warnings.simplefilter("ignore")
devices = cl.get_platforms()[0].get_devices()
def attempt(action):
    try:
        return action()
    except (clinfo_plus.Error, RuntimeError, TypeError) as error:
        return type(error).__name__
"""


def output(machine, *command, **variables):
    environment = {**machine.environment, **variables}
    return subprocess.check_output(command, env=environment, cwd=machine.directory, text=True)


def evaluate(machine, expression, setup="", **variables):
    script = f"{PRELUDE}\n{setup}\nprint(json.dumps({expression}))"
    return json.loads(output(machine, sys.executable, "-c", script, **variables))
