/* Blocks of work-items take turns between two loops of equal cost. `both` makes all take both.
   The host passes one factor twice, so that no compiler can join the loops into one. */
kernel void diverge(global uint *out, uint factor, uint same_factor, uint rounds, uint block,
                    uint both)
{
    uint side = (get_local_id(0) / block) & 1;
    uint x = get_global_id(0);
    x = spin(x, factor, (side | both) * rounds);
    x = spin(x, same_factor, ((side ^ 1) | both) * rounds);
    out[get_global_id(0)] = x;
}
