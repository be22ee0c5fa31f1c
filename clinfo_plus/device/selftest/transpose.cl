/* Square tiles, as wide as the group, pass through local memory in rows of `pitch` elements.
   A group that is less tall than wide takes several rows each. */

void load_tile(local T *tile, uint pitch, global const T *matrix, uint stride, uint rows,
               uint columns, uint top, uint left)
{
    uint x = get_local_id(0);
    for (uint y = get_local_id(1); y < get_local_size(0); y += get_local_size(1))
        if (top + y < rows && left + x < columns)
            tile[y * pitch + x] = matrix[(top + y) * stride + left + x];
}

void store_turned(local const T *tile, uint pitch, global T *matrix, uint stride, uint rows,
                  uint columns, uint top, uint left)
{
    uint x = get_local_id(0);
    for (uint y = get_local_id(1); y < get_local_size(0); y += get_local_size(1))
        if (top + y < rows && left + x < columns)
            matrix[(top + y) * stride + left + x] = tile[x * pitch + y];
}

kernel void transpose(global const T *in, uint in_start, global T *out, uint out_start,
                      uint in_stride, uint out_stride, uint rows, uint columns, local T *tile,
                      uint pitch)
{
    uint top = get_group_id(1) * get_local_size(0), left = get_group_id(0) * get_local_size(0);
    load_tile(tile, pitch, in + in_start, in_stride, rows, columns, top, left);
    barrier(CLK_LOCAL_MEM_FENCE);
    store_turned(tile, pitch, out + out_start, out_stride, columns, rows, left, top);
}

/* A group on or above the diagonal swaps its tile with the one opposite. The rest see an empty
   matrix, so that every work-item reaches the barrier. */
kernel void transpose_in_place(global T *matrix, uint start, uint stride, uint side,
                               local T *tiles, uint pitch)
{
    uint top = get_group_id(1) * get_local_size(0), left = get_group_id(0) * get_local_size(0);
    uint upper = top <= left ? side : 0, lower = top < left ? side : 0;
    local T *opposite = tiles + get_local_size(0) * pitch;
    matrix += start;

    load_tile(tiles, pitch, matrix, stride, upper, upper, top, left);
    load_tile(opposite, pitch, matrix, stride, lower, lower, left, top);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    store_turned(tiles, pitch, matrix, stride, upper, upper, left, top);
    store_turned(opposite, pitch, matrix, stride, lower, lower, top, left);
}
