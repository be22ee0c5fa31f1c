"""Tests on the five CPU runtimes. A missing one fails."""
