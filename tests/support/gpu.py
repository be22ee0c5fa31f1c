"""What NVIDIA documents for all of its recent GPUs."""

NVIDIA = {
    "simd.group_size": 32,
    "local_memory.banks": 32,
    "local_memory.bank_bytes": 4,
    "fp64.extension": "cl_khr_fp64",
    "launch.partial": False,
}
