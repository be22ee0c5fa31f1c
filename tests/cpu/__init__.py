"""Tests on the five CPU runtimes. In CI a missing one fails; elsewhere its tests skip."""
