/* Stands before every program. */

#if defined(USE_cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#elif defined(USE_cl_amd_fp64)
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#endif

/* Busy work whose answer the host knows: see `spun` in bench.py. The factor is an argument so
   that no compiler can fold the loop. */
uint spin(uint x, uint factor, uint rounds)
{
    for (uint round = 0; round < rounds; round++)
        x = x * factor + 1;
    return x;
}

#define FOUR_TIMES(statement) statement statement statement statement

/* With STREAMING, a store passes the caches by, if the compiler knows how. */
#if defined(STREAMING) && defined(__clang__)
#define STORE(value, address) __builtin_nontemporal_store(value, address)
#else
#define STORE(value, address) (*(address) = (value))
#endif
