"""All that runs in the child process, and the only user of pyopencl and numpy."""
