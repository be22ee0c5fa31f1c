/* Copying and summing with the vector type V, of WIDTH elements of T.

   Each work-item takes `share` vectors of its group's block. In a group of one that is a plain
   stream, as a CPU's prefetcher likes; in a large group neighbours take neighbouring vectors, as a
   GPU's memory likes. */

kernel void copy(global const V *restrict in, global V *restrict out, uint share)
{
    uint at = get_group_id(0) * get_local_size(0) * share + get_local_id(0);
    for (uint k = 0; k < share; k++, at += get_local_size(0))
        STORE(in[at], out + at);
}

/* One sum a group, of any number of elements. The group size is a power of two, and `share` a
   multiple of 4: a block is read in four quarters at once, to keep more loads in flight. */
kernel void sum(global const T *restrict in, uint in_start, global T *restrict sums,
                uint sums_start, uint count, uint share, local T *partial)
{
    global const V *vectors = (global const V *)(in + in_start);
    uint id = get_local_id(0), block = share * get_local_size(0) * WIDTH;
    union { V whole; T part[WIDTH]; } total;
    total.whole = 0; /* An initialiser would crash Clover's compiler. */
    T mine = 0;

    if (count / block > get_group_id(0)) {
        V a = 0, b = 0, c = 0, d = 0;
        uint quarter = get_local_size(0) * (share / 4), at = get_group_id(0) * 4 * quarter + id;
        for (uint k = 0; k < share; k += 4, at += get_local_size(0)) {
            a += vectors[at];
            b += vectors[at + quarter];
            c += vectors[at + 2 * quarter];
            d += vectors[at + 3 * quarter];
        }
        total.whole = (a + b) + (c + d);
    } else {
        for (uint i = get_group_id(0) * block + id; i < count; i += get_local_size(0))
            mine += in[in_start + i];
    }
    for (uint lane = 0; lane < WIDTH; lane++)
        mine += total.part[lane];

    partial[id] = mine;
    for (uint reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < reach)
            partial[id] += partial[id + reach];
    }
    if (id == 0)
        sums[sums_start + get_group_id(0)] = partial[0];
}
