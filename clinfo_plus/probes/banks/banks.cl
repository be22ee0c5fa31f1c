/* Each work-item reads one word again and again, `stride` words from its neighbour's.

   Mesa ignores `volatile` on local memory and would read the word once. What keeps each load is
   that its address moves on by `step`, which no compiler knows to be 0. The control passes 1, and
   the answer then shows that every load was made. */

/* Word i of the window comes to hold i + `offset`. The answer is where this work-item starts. */
uint prepare(local uint *window, uint mask, uint stride, uint spread, uint offset)
{
    for (uint word = get_local_id(0); word <= mask; word += get_local_size(0))
        window[word] = word + offset;
    barrier(CLK_LOCAL_MEM_FENCE);
    return (get_local_id(0) * stride + get_local_id(0) % spread) & mask;
}

/* The loads are independent, so many are in flight at once. */
kernel void read_at_stride(global uint *out, local uint *window, uint mask, uint stride,
                           uint spread, uint step, uint rounds)
{
    uint word = prepare(window, mask, stride, spread, 1), sum = 0;
    for (uint round = 0; round < rounds; round++) {
        FOUR_TIMES(FOUR_TIMES(sum += window[word]; word += step;))
    }
    out[get_global_id(0)] = sum;
}

/* Each load gives the address of the next. This one confirms what the other found. */
kernel void chase_at_stride(global uint *out, local uint *window, uint mask, uint stride,
                            uint spread, uint step, uint rounds)
{
    uint word = prepare(window, mask, stride, spread, step), loads = 0;
    for (uint round = 0; round < rounds; round++, loads += 16) {
        FOUR_TIMES(FOUR_TIMES(word = window[word];))
    }
    out[get_global_id(0)] = word + loads;
}
