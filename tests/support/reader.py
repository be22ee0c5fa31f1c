"""What the Python API says of each live device, in the form of reader.c."""

import os
import struct
import sys
import warnings
from pathlib import Path

import pyopencl as cl

import clinfo_plus
from clinfo_plus.device import queries
from clinfo_plus.host import hardware, paths
from clinfo_plus.profile import catalog
from clinfo_plus.profile.kinds import spell

VERDICTS = {
    clinfo_plus.StaleProfileError: "stale",
    clinfo_plus.NoProfileError: "no profile",
    clinfo_plus.NotFoundError: "not found",
    clinfo_plus.DeviceError: "not valid",
}


def say_value(device, key):
    try:
        value = device.get(key)
    except clinfo_plus.NotFoundError:
        value = "none"
    # C sees only the text, so a list of one number or a version such as 1.2 is a number there.
    number = value if key in catalog.KEYS and isinstance(value, int | float) else -1
    if spell(value).replace(".", "", 1).isdecimal():
        number = value if isinstance(value, int) else float(spell(value))
    print(key, int(number), *struct.unpack("q", struct.pack("d", number)), spell(value))


def say_sizes(device, live):
    program = None
    for name, local_bytes, *items in map(str.split, sys.stdin):
        if name != "-" and not program:
            context = cl.Context([live])
            program = cl.Program(context, os.environ["TEST_SOURCE"]).build()
        kernel = None if name == "-" else cl.Kernel(program, name)
        if name == "tiles":
            kernel.set_arg(1, cl.LocalMemory(8192))
        try:
            counts = [*map(int, items)]
            sizes = device.launch_sizes(counts, kernel=kernel, local_bytes=int(local_bytes))
        except ValueError:
            print("refused")
        else:
            print("".join(f"{whole}/{side} " for whole, side in zip(*sizes, strict=True)))


def say(live, keys):
    try:
        device = clinfo_plus.load().device(live)
    except clinfo_plus.Error as error:
        print(VERDICTS[type(error)])
        say_sizes(clinfo_plus.for_device(live), live)
        return
    print(device.id)
    if keys:
        print(*device.build_options(stable=True))
        print(*device.build_options(minimal=True))
    for key in keys:
        say_value(device, key)
    say_sizes(device, live)


def say_objects(live):
    parts = live.create_sub_devices([cl.device_partition_property.EQUALLY, 1])
    whole, split = cl.Context([live]), cl.Context(parts)
    for each in (whole, cl.CommandQueue(whole), parts[1], split, cl.CommandQueue(split, parts[0])):
        print(clinfo_plus.load().device(each).id)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    hardware.SYS, paths.SYSTEM_PROFILE = "sys", Path("var/profile.yaml")
    queries.PCI_DEVICES = "sys/bus/pci/devices"
    for platform in cl.get_platforms():
        for each in platform.get_devices():
            say(each, sys.argv[1:])
            if "TEST_OBJECTS" in os.environ:
                say_objects(each)
