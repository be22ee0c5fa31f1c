/* A loop of each primitive, which follows clinfo_plus.cl. */

/* A primitive's macro is 1 if the header took the method that was asked for. The portable method
   must not be checked and timed under another one's name. */

/* A histogram has no use for the old values, and some hardware is faster without them. */
#define USE_ATOMIC_ADD(T)                                                                       \
    kernel void use_atomic_add_##T(global T *cells, global T *olds, uint mask, uint keep_olds,  \
                                   uint rounds)                                                 \
    {                                                                                           \
        T sum = 0;                                                                              \
        if (keep_olds) {                                                                        \
            for (uint round = 0; round < rounds; round++)                                       \
                sum += clp_atomic_add_##T(cells + ((get_global_id(0) + 97 * round) & mask), 1); \
            olds[get_global_id(0)] = sum;                                                       \
        } else {                                                                                \
            for (uint round = 0; round < rounds; round++)                                       \
                clp_atomic_add_##T(cells + ((get_global_id(0) + 97 * round) & mask), 1);        \
        }                                                                                       \
    }

#ifdef ATOMIC_ADD_FLOAT
#if !ATOMIC_ADD_FLOAT
#error this device lacks the instruction, or cannot use it on every kind of buffer
#endif
USE_ATOMIC_ADD(float)
#endif
#ifdef ATOMIC_ADD_DOUBLE
#if !ATOMIC_ADD_DOUBLE
#error this device lacks the instruction, or cannot use it on every kind of buffer
#endif
USE_ATOMIC_ADD(double)
#endif

#ifdef DOT4
#if !DOT4
#error this device lacks the instruction
#endif
#define START(n) int a##n = mine[n], b##n = mine[4 + n];
#define ADVANCE(n) a##n = clp_dot4(as_char4(b##n), weights, a##n); \
                   b##n = clp_dot4(as_char4(a##n), weights, b##n);

/* Four pairs of sums, in which each is the other's next operand. */
kernel void use_dot4(global const int *starts, global int *out, uint packed, uint rounds)
{
    global const int *mine = starts + 8 * get_local_id(0);
    char4 weights = as_char4(packed);
    START(0) START(1) START(2) START(3)
    for (uint round = 0; round < rounds; round++) {
        FOUR_TIMES(ADVANCE(0) ADVANCE(1) ADVANCE(2) ADVANCE(3))
    }
    out[get_global_id(0)] = a0 ^ a1 ^ a2 ^ a3 ^ b0 ^ b1 ^ b2 ^ b3;
}
#endif

/* Groups of any shape lie along the first dimension. The value changes in each round, so a call
   that overtook the one before would show. */
#define USE_GROUP_SUM(name, T)                                                                    \
    kernel void use_##name(global const T *values, global T *out, local T *scratch, uint rounds)  \
    {                                                                                             \
        uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);                    \
        uint id = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +   \
                  get_local_id(0);                                                                \
        T x = values[id], other = values[size + id], total = 0;                                   \
        for (uint round = 0; round < rounds; round++) {                                           \
            total += clp_##name(x, scratch);                                                      \
            x = other - x;                                                                        \
        }                                                                                         \
        out[get_group_id(0) * size + id] = total;                                                 \
    }

#ifdef GROUP_SUM
#if !GROUP_SUM
#error this device lacks the instruction
#endif
USE_GROUP_SUM(group_sum, float)
#ifdef DOUBLES
USE_GROUP_SUM(group_sum_double, double)
#endif
#endif
