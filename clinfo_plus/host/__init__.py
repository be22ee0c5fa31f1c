"""This machine, as seen without loading a driver: paths, configuration, drivers, hardware."""
