"""The Debian package, in containers. These need root: make test-package."""
