"""Build the programs that stdin lists on the first device, and leave each one's binary in N.bin.

Mesa's driver prints their machine code instead.
"""

import json
import sys
from pathlib import Path

import pyopencl as cl

from clinfo_plus.device import api, faults

if __name__ == "__main__":
    device = cl.get_platforms()[0].get_devices()[0]
    context = cl.Context([device])
    for number, (source, options) in enumerate(json.load(sys.stdin)):
        print("\nPROGRAM", file=sys.stderr, flush=True)
        try:
            program = api.build(context, device, source, options)
        except faults.DriverError as error:
            print(f"\nFAILED {error}", file=sys.stderr, flush=True)
        else:
            Path(f"{number}.bin").write_bytes(program.binaries[0])
