"""Images."""

from clinfo_plus.profile import features
from clinfo_plus.profile.declaration import Probe

KEY = "images.supported"

PROBES = [
    Probe(
        "images",
        "testing images",
        version=1,
        depth="quick",
        fields=[
            features.flag(KEY, "writing an image and sampling it"),
        ],
    )
]
