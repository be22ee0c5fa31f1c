"""Debian's own checkers, and the next Debian."""

import re

from tests.package.container import base, shell
from tests.support.runtimes import ROOT


def test_lintian_gives_no_error_or_warning(deb):
    said = shell(f"lintian --fail-on error,warning '{deb.parent}'/*.changes")
    assert not re.findall("^[EW]: .*", said, re.MULTILINE)


def test_the_unit_is_hardened():
    said = shell(f"systemd-analyze security --offline=true '{ROOT}/data/clinfo-plusd.service'")
    assert float(re.search(r"exposure level for \S+ ([0-9.]+)", said)[1]) <= 2.0


def test_piuparts_passes(deb):
    said = shell(f"piuparts -d bookworm -b '{base('bookworm')}' --no-eatmydata '{deb}'")
    assert "PASS: All tests" in said


def test_it_builds_on_debian_13_and_passes_its_autopkgtest(debian):
    system = debian("trixie")
    with system.booted():
        said = system.run("""
            apt-get -qq update
            apt-get -qq install --no-install-recommends autopkgtest dpkg-dev
            mkdir /build; cd /build; dpkg-source -x /srv/*.dsc source; cd source
            apt-get -qq build-dep .
            dpkg-buildpackage -us -uc -b
            autopkgtest . ../*.deb -- null
        """)
    assert re.search(r"^probe +PASS", said, re.MULTILINE)
