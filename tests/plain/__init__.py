"""Tests that load no driver."""
