/* The simplest kernels: no local memory and no barriers. */

kernel void spin_each(global uint *out, uint factor, uint rounds)
{
    out[get_global_id(0)] = spin(get_global_id(0), factor, rounds);
}

kernel void invert(global const uint *in, uint in_start, global uint *out, uint out_start)
{
    out[out_start + get_global_id(0)] = ~in[in_start + get_global_id(0)];
}
