"""The three versions that the product keeps."""

VERSION = "1.1.0"

# The profile's format. It rises only when an older reader would misread a file.
SCHEMA = 1

# The experiments. Raise it when a change could alter a finding: every device is then probed again.
PROBES = 4
