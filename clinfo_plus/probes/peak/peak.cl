/* Multiply-adds on the vector type V of elements T. */

#define START(n, next) V x##n = start + (T)n;
#define ADD(n, next) sum += x##n;
#ifdef INTEGERS
/* A compiler may regroup the steps of one chain of integers, so each feeds on the next. */
#define ADVANCE(n, next) x##n = x##n * a + x##next;
#else
/* The host passes 1 for both `factor` and `addend`, so each chain counts its own steps, exactly. */
#define ADVANCE(n, next) x##n = mad(x##n, a, b);
#endif

kernel void multiply_add(global const V *starts, global V *out, T factor, T addend, uint rounds)
{
    V start = starts[get_local_id(0)], a = factor, b = addend, sum = 0;
    EACH_CHAIN(START)
    for (uint round = 0; round < rounds; round++) {
        FOUR_TIMES(FOUR_TIMES(EACH_CHAIN(ADVANCE)))
    }
    EACH_CHAIN(ADD)
    out[get_global_id(0)] = sum;
}
