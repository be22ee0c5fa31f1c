"""Experiments. Each has a `measure` that takes samples and a pure `infer` that judges them."""
