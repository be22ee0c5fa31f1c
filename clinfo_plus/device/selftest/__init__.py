"""Race-free kernels with known answers. Only wrong data from these makes a device invalid."""
