/* The functions of clinfo_plus.cl as people usually write them, to measure it against. */

#if __OPENCL_C_VERSION__ < 120
#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable
#endif

/* Mesa's Zink crashes on the usual loop, unless an integer operation comes before the exchange. */
#ifdef ZINK
#define ZERO (get_work_dim() >> 2)
#else
#define ZERO 0
#endif

#define ATOMIC_ADD(T, BITS, exchange)                                                \
    T clp_atomic_add_##T(volatile global T *p, T x)                                  \
    {                                                                                \
        BITS expected, seen = as_##BITS(*p);                                         \
        do {                                                                         \
            expected = seen;                                                         \
            seen = exchange((volatile global BITS *)p, expected,                     \
                            as_##BITS(as_##T(expected) + x) | ZERO);                 \
        } while (seen != expected);                                                  \
        return as_##T(seen);                                                         \
    }

/* Only for a group in one dimension, whose size is a power of two. */
#define GROUP_SUM(name, T)                                                           \
    T name(T x, local T *scratch)                                                    \
    {                                                                                \
        uint id = get_local_id(0);                                                   \
        scratch[id] = x;                                                             \
        barrier(CLK_LOCAL_MEM_FENCE);                                                \
        for (uint reach = get_local_size(0) / 2; reach > 0; reach /= 2) {            \
            if (id < reach)                                                          \
                scratch[id] += scratch[id + reach];                                  \
            barrier(CLK_LOCAL_MEM_FENCE);                                            \
        }                                                                            \
        x = scratch[0];                                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                \
        return x;                                                                    \
    }

static inline int clp_dot4(char4 a, char4 b, int sum)
{
    return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline GROUP_SUM(clp_group_sum, float)
static inline ATOMIC_ADD(float, uint, atomic_cmpxchg)

#ifdef DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
static inline GROUP_SUM(clp_group_sum_double, double)
static inline ATOMIC_ADD(double, ulong, atom_cmpxchg)
#endif
