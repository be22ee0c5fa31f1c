"""Measurements of accuracy, reliability and speed. Run each as python -m benchmarks.NAME."""
