/* One sum a group, for any group size. Every barrier stays, however narrow the tree becomes. */
kernel void reduce(global const T *in, uint in_start, global T *sums, uint sums_start, uint count,
                   local T *partial)
{
    uint id = get_local_id(0);
    T sum = 0;
    for (uint i = get_global_id(0); i < count; i += get_global_size(0))
        sum += in[in_start + i];
    partial[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint live = get_local_size(0); live > 1; live = (live + 1) / 2) {
        uint partner = id + (live + 1) / 2;
        if (partner < live)
            partial[id] += partial[partner];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == 0)
        sums[sums_start + get_group_id(0)] = partial[0];
}
