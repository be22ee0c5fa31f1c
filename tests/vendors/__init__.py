"""Tests on the real compilers and drivers of GPUs that we do not have: make test-vendors."""
