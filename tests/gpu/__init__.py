"""Tests that need a GPU. They run only when named: make test-gpu."""
