"""The C header, found through the package's own pkg-config and CMake files, and the examples."""

import re

import pytest

from clinfo_plus import __version__
from tests.package.container import shell
from tests.support.runtimes import ROOT

STRICT = "-Wall -Wextra -Werror"
EXAMPLE = ROOT / "examples/c"


@pytest.fixture
def root(deb, tmp_path):
    shell(f"dpkg -x '{deb}' '{tmp_path}'")
    return tmp_path


@pytest.mark.parametrize("compiler", ["cc -std=c99", "c++ -x c++"])
def test_pkg_config_finds_it(root, compiler):
    find = f"PKG_CONFIG_PATH={root}/usr/share/pkgconfig pkg-config --define-prefix clinfo-plus"
    assert shell(f"{find} --modversion") == f"{__version__}\n"
    shell(f"{compiler} {STRICT} '{EXAMPLE}/square.c' $({find} --cflags --libs) -o {root}/square")
    assert "last square 848032641" in shell(f"OCL_ICD_VENDORS=pocl.icd {root}/square")


def test_cmake_finds_it(root):
    options = f"-DCMAKE_PREFIX_PATH={root}/usr -DCMAKE_C_FLAGS='{STRICT}'"
    shell(f"cmake -S '{EXAMPLE}' -B {root}/build {options}; cmake --build {root}/build")
    assert "last square 848032641" in shell(f"OCL_ICD_VENDORS=pocl.icd {root}/build/square")


def test_the_manuals_links_to_pages_and_examples_lead_to_files(root):
    pages = [*(root / "usr/share/doc/clinfo-plus").rglob("*.md")]
    pattern = r"\]\(([\w./]*\.md|[./]*examples/[\w./]*)[#)]"
    links = [page.parent / to for page in pages for to in re.findall(pattern, page.read_text())]
    assert {"anywhere.py", "kernels.md"} <= {link.name for link in links}
    assert [link for link in links if not link.exists()] == []
