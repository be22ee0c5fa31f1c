import shutil

import pytest

from tests.package.container import Container, require_root
from tests.support.runtimes import ROOT


@pytest.fixture(scope="session")
def deb():
    [package] = (ROOT / "dist").glob("clinfo-plus_*_all.deb")
    return package


@pytest.fixture
def debian(tmp_path, deb):
    """Makes a system of the named suite, with all of dist/ in /srv."""
    require_root()

    def unpack(suite):
        system = Container(suite, tmp_path / suite)
        shutil.copytree(deb.parent, system.root / "srv", dirs_exist_ok=True)
        return system

    yield unpack
    shutil.rmtree(tmp_path)
