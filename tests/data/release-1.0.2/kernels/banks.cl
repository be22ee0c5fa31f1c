/* Each work-item reads one word again and again, `stride` words from its neighbour's. The
   addresses wrap round after `period` work-items. */
kernel void read_at_stride(global uint *out, volatile local uint *window, uint mask, uint stride,
                           uint spread, uint period, uint rounds)
{
    uint word = (get_local_id(0) * stride + get_local_id(0) % spread) & mask;
    if (get_local_id(0) < period)
        window[word] = word + 1;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint sum = 0;
    for (uint round = 0; round < rounds; round++) {
        FOUR_TIMES(FOUR_TIMES(sum += window[word];))
    }
    out[get_global_id(0)] = sum;
}
