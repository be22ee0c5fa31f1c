kernel void element_wise(global uint *out, uint factor, uint rounds)
{
    out[get_global_id(0)] = spin(get_global_id(0), factor, rounds);
}
