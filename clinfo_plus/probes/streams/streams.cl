/* Copying with the vector type V.

   Each work-item takes `share` vectors of its group's block. In a group of one that is a plain
   stream, as a CPU's prefetcher likes; in a large group neighbours take neighbouring vectors, as a
   GPU's memory likes. */

kernel void copy(global const V *restrict in, global V *restrict out, uint share)
{
    uint at = get_group_id(0) * get_local_size(0) * share + get_local_id(0);
    for (uint k = 0; k < share; k++, at += get_local_size(0))
        STORE(in[at], out + at);
}
