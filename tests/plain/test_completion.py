"""Pressing Tab in real shells."""

import os
import pty
import select
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.runtimes import ROOT

SETUPS = {
    "bash": ("bash --norc", f"source {ROOT}/data/completion.bash"),
    "zsh": ("zsh -f", "fpath=($PWD $fpath); autoload -U compinit; compinit -u -D"),
}
# What is typed before the Tab, and the arguments that the command then gets.
LINES = {
    "self": "selftest",
    "probe --q": "probe --quick",
    "get --device gpu fp64.s": "get --device gpu fp64.supported",
    "get simd.group_size fp": "get simd.group_size fp",
    "show --device nv": "show --device nvidia-h200",
    "export prom": "export prometheus",
    "compare profile.y": "compare profile.yaml",
}


@pytest.mark.parametrize("shell", SETUPS)
def test_shells_complete_commands_options_keys_devices_and_files(recorded, tmp_path, shell):
    (program := tmp_path / "clinfo-plus").write_text(
        f'#!/bin/sh\n[ "$_ARGCOMPLETE" ] && exec "{sys.executable}" -m clinfo_plus\n'
        'echo "$@" >> ran; echo finished\n'
    )
    program.chmod(0o755)
    (tmp_path / "_clinfo-plus").symlink_to(ROOT / "data/completion.zsh")
    path = f"{tmp_path}:{Path(sys.executable).parent}:/usr/bin:/bin"
    environment = {**os.environ, "PATH": path, "PYTHONPATH": str(ROOT), "HOME": str(tmp_path)}
    command, setup = SETUPS[shell]
    keyboard, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen(
        ["setsid", "--ctty", *command.split()], cwd=tmp_path, env=environment, **streams
    ) as process:
        try:
            # Keys that come before the prompt do not reach the line editor.
            first = f"{setup}; PS1=ready; echo fini''shed"
            for line in [first, *(f"clinfo-plus {typed}\t" for typed in LINES)]:
                os.write(keyboard, f"{line}\n".encode())
                screen = b""
                while b"ready" not in screen.partition(b"finished")[2]:
                    assert select.select([keyboard], [], [], 60)[0], screen
                    screen += os.read(keyboard, 4096)
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)
    assert (tmp_path / "ran").read_text().splitlines() == [*LINES.values()]
