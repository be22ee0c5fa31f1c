"""Race-free kernels with known answers, and the trial of a profile's values."""
