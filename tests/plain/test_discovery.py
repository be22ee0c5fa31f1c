"""Discovery agrees with the dynamic linker. cpu/test_run.py holds it to the real loader."""

import subprocess

import pytest

from clinfo_plus.host import discovery, libraries


@pytest.mark.parametrize("order", ["ab", "ba"])
@pytest.mark.parametrize("form", ["new", "compat"])
def test_of_two_copies_the_linkers_own_is_found(tmp_path, order, form):
    for folder in order:
        (tmp_path / folder).mkdir()
        build = ["cc", "-shared", "-Wl,-soname,libtwice.so.1", "-o", f"{folder}/libtwice.so.1"]
        subprocess.run([*build, "-xc", "/dev/null"], cwd=tmp_path, check=True)
    (tmp_path / "conf").write_text("".join(f"{tmp_path / folder}\n" for folder in order))
    ldconfig = ["/sbin/ldconfig", "-X", "-i", "-c", form, "-f", tmp_path / "conf"]
    subprocess.run([*ldconfig, "-C", libraries.CACHE], check=True, capture_output=True)
    assert libraries.resolve("libtwice.so.1") == f"{tmp_path}/{order[0]}/libtwice.so.1"


@pytest.mark.parametrize("content", [b"", b"glibc-ld.so.cache1.1" + b"\xff" * 99])
def test_a_damaged_cache_finds_nothing(content):
    libraries.CACHE.write_bytes(content)
    assert libraries.resolve("libc.so.6") is None


@pytest.mark.parametrize(
    ("text", "works", "flawed"),
    [
        ("{}", True, False),
        ("{}\n\n", True, True),
        ("{}\n# a remark\n", True, True),
        ("\n{}\n", False, False),
        ("{} \n", False, False),
        ("{}\r\n\r\n", False, False),
    ],
)
def test_only_the_first_line_of_an_icd_counts(tmp_path, text, works, flawed):
    (tmp_path / "liba.so").touch()
    (tmp_path / "a.icd").write_text(text.format(tmp_path / "liba.so"))
    [found] = discovery.discover({"OCL_ICD_VENDORS": str(tmp_path)})
    assert (bool(found.path), bool(found.flaw)) == (works, flawed)
    assert text == "{}" or f"echo {tmp_path}/liba.so |" in found.fix
