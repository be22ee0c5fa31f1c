"""What an unmodified program sees under `run` and `env`."""
