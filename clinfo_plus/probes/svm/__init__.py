"""Shared virtual memory."""

from clinfo_plus.profile import features
from clinfo_plus.profile.declaration import Probe

COARSE, FINE = "svm.coarse", "svm.fine"

PROBES = [
    Probe(
        "svm",
        "testing shared virtual memory",
        version=1,
        depth="quick",
        fields=[
            features.flag(
                COARSE, "coarse-grained shared virtual memory, which is mapped for the host,"
            ),
            features.flag(FINE, "fine-grained shared virtual memory, which needs no mapping,"),
        ],
    )
]
