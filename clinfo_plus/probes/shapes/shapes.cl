kernel void copy_rows(global const uint *in, global uint *out)
{
    uint at = get_global_id(1) * get_global_size(0) + get_global_id(0);
    out[at] = in[at];
}
