"""Build the programs that stdin lists on the first device. The driver prints their machine code."""

import json
import sys

import pyopencl as cl

from clinfo_plus.device import api, faults

if __name__ == "__main__":
    device = cl.get_platforms()[0].get_devices()[0]
    context = cl.Context([device])
    for source, options in json.load(sys.stdin):
        print("\nPROGRAM", file=sys.stderr, flush=True)
        try:
            api.build(context, device, source, options)
        except faults.DriverError as error:
            print(f"\nFAILED {error}", file=sys.stderr, flush=True)
