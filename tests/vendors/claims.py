"""Print what the first device's driver claims, as a probe reads it."""

import json

import pyopencl as cl

from clinfo_plus.device import queries

if __name__ == "__main__":
    device = cl.get_platforms()[0].get_devices()[0]
    print(json.dumps([queries.extensions(device), queries.claims(device)]))
