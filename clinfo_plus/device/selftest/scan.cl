/* Inclusive prefix sums within each group. A sum hides errors of order that these show. */

kernel void scan(global const int *in, uint in_start, global int *out, uint out_start,
                 local int *sums)
{
    uint id = get_local_id(0);
    sums[id] = in[in_start + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint reach = 1; reach < get_local_size(0); reach *= 2) {
        int before = id >= reach ? sums[id - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[id] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[out_start + get_global_id(0)] = sums[id];
}

/* The same, starting afresh at each multiple of 16 in the input. */
kernel void segmented_scan(global const int *in, uint in_start, global int *out, uint out_start,
                           local int *sums)
{
    uint id = get_local_id(0);
    local int *closed = sums + get_local_size(0);
    sums[id] = in[in_start + get_global_id(0)];
    closed[id] = sums[id] % 16 == 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint reach = 1; reach < get_local_size(0); reach *= 2) {
        int open = id >= reach && !closed[id];
        int before = open ? sums[id - reach] : 0;
        int closed_before = open ? closed[id - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[id] += before;
        closed[id] |= closed_before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[out_start + get_global_id(0)] = sums[id];
}
