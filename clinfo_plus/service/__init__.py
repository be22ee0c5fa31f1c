"""Deciding what to probe, supervising the children that do it, and the daemon."""
