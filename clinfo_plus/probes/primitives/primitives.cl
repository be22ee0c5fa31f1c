/* A loop of each primitive, which follows clinfo_plus.cl. */

/* The portable method must not be checked and timed under another one's name. */
#if defined(NO_FALLBACK) &&                                                        \
    ((defined(ATOMIC_ADD_FLOAT) && defined(CLP_ATOMIC_ADD_FLOAT_IS_PORTABLE)) ||   \
     (defined(ATOMIC_ADD_DOUBLE) && defined(CLP_ATOMIC_ADD_DOUBLE_IS_PORTABLE)) || \
     (defined(DOT4) && defined(CLP_DOT4_IS_PORTABLE)) ||                           \
     (defined(GROUP_SUM) && defined(CLP_GROUP_SUM_IS_PORTABLE)))
#error this device lacks the instruction, or cannot use it on every kind of buffer
#endif

#if defined(ATOMIC_ADD_FLOAT) || defined(ATOMIC_ADD_DOUBLE)
#ifdef ATOMIC_ADD_FLOAT
#define T float
#define ADD clp_atomic_add_float
#else
#define T double
#define ADD clp_atomic_add_double
#endif
#define CELL (cells + ((get_global_id(0) + 97 * round) & mask))

/* A histogram has no use for the old values, and some hardware is faster without them. */
kernel void use_atomic_add(global T *cells, global T *olds, uint mask, uint keep_olds, uint rounds)
{
    T sum = 0;
    if (keep_olds) {
        for (uint round = 0; round < rounds; round++)
            sum += ADD(CELL, 1);
        olds[get_global_id(0)] = sum;
    } else {
        for (uint round = 0; round < rounds; round++)
            ADD(CELL, 1);
    }
}

#elif defined(DOT4)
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

#elif defined(GROUP_SUM)
/* Groups of any shape lie along the first dimension. The value changes in each round, so a call
   that overtook the one before would show. */
kernel void use_group_sum(global const float *values, global float *out, local float *scratch,
                          uint rounds)
{
    uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);
    uint id = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
              get_local_id(0);
    float x = values[id], other = values[size + id], total = 0;
    for (uint round = 0; round < rounds; round++) {
        total += clp_group_sum(x, scratch);
        x = other - x;
    }
    out[get_group_id(0) * size + id] = total;
}
#endif
