import shutil

import pytest

from tests.package.container import Container, require_root, shell
from tests.support.runtimes import ROOT


@pytest.fixture(scope="session")
def deb():
    [package] = (ROOT / "dist").glob("clinfo-plus_*_all.deb")
    return package


@pytest.fixture(scope="session")
def debian(tmp_path_factory, deb):
    """Makes a system of the named suite, with all of dist/ in /srv."""
    require_root()
    folder = tmp_path_factory.mktemp("systems")

    def unpack(suite):
        system = Container(suite, folder / suite)
        shutil.copytree(deb.parent, system.root / "srv", dirs_exist_ok=True)
        return system

    yield unpack
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def bookworm(debian):
    return debian("bookworm")


@pytest.fixture
def system(bookworm):
    """Debian 12 without our package. To save time, tests share its other packages and its kernels.

    A test ends with `retire`, while the system still runs.
    """
    cache = bookworm.root / "var/cache/clinfo-plus"
    if (kept := bookworm.root / "srv/cache").exists():
        shell(f"cp -a '{kept}' '{cache}'")
    assert not (bookworm.root / "usr/bin/clinfo-plus").exists(), "an earlier test has failed"
    return bookworm
