/* Stands before every program. */

/* A missing built-in must fail the build, and not the launch. */
#ifdef __clang__
#pragma clang diagnostic error "-Wimplicit-function-declaration"
#endif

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

/* Twelve independent chains of arithmetic are enough to hide the latency of two pipelines, and few
   enough for sixteen vector registers. Each is given its number and the next one's. */
#define EACH_CHAIN(act) act(0, 1) act(1, 2) act(2, 3) act(3, 4) act(4, 5) act(5, 6) act(6, 7) \
                        act(7, 8) act(8, 9) act(9, 10) act(10, 11) act(11, 0)

/* With STREAMING, a store passes the caches by, if the compiler knows how. */
#if defined(STREAMING) && defined(__clang__)
#define STORE(value, address) __builtin_nontemporal_store(value, address)
#else
#define STORE(value, address) (*(address) = (value))
#endif
