/* Twelve independent chains of multiply-adds on the type V: enough to hide the latency of two
   pipelines, and few enough for sixteen vector registers. The host passes 1 for both `factor` and
   `addend`, so each chain counts its own steps, exactly. */

#define EACH_CHAIN(act) act(0) act(1) act(2) act(3) act(4) act(5) act(6) act(7) act(8) act(9) \
                        act(10) act(11)
#define START(n) V x##n = start + (T)n;
#define ADVANCE(n) x##n = x##n * a + b;
#define ADD(n) sum += x##n;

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
