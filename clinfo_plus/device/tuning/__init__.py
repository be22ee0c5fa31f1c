"""Kernels that run at the speed of memory, and the search for their settings."""
