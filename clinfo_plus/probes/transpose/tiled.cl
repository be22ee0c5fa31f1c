/* A GPU's transpose. A group of GROUP work-items passes a square of TILE elements a side through
   local memory, in rows padded by PADDING. Where it can, it moves WIDTH elements at a time. */

#define ACROSS (TILE / WIDTH)
#define DOWN (GROUP / ACROSS)

/* Between a vector and a row or column of the tile. */
#if WIDTH == 4
#define SCATTER(v, at) (at)[0] = v.x, (at)[1] = v.y, (at)[2] = v.z, (at)[3] = v.w
#define GATHER(x, y) (V)(tile[x][y], tile[x + 1][y], tile[x + 2][y], tile[x + 3][y])
#elif WIDTH == 2
#define SCATTER(v, at) (at)[0] = v.x, (at)[1] = v.y
#define GATHER(x, y) (V)(tile[x][y], tile[x + 1][y])
#elif WIDTH == 1
#define SCATTER(v, at) (at)[0] = v
#define GATHER(x, y) tile[x][y]
#endif

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void tiled_transpose(global const T *restrict in, uint in_start, global T *restrict out,
                     uint out_start, uint rows, uint columns)
{
    local T tile[TILE][TILE + PADDING];
    uint top = get_group_id(0) * TILE, left = get_group_id(1) * TILE;
    uint x = get_local_id(0) % ACROSS * WIDTH, y = get_local_id(0) / ACROSS;
    bool whole = top + TILE <= rows && left + TILE <= columns && (rows | columns) % WIDTH == 0;
    in += in_start + top * columns + left;
    out += out_start + left * rows + top;

    if (whole) {
        /* All the loads first, so that they are in flight together. */
        V held[TILE / DOWN];
#pragma unroll
        for (uint n = 0; n < TILE / DOWN; n++)
            held[n] = *(global const V *)(in + (y + n * DOWN) * columns + x);
#pragma unroll
        for (uint n = 0; n < TILE / DOWN; n++)
            SCATTER(held[n], &tile[y + n * DOWN][x]);
    } else {
        for (uint i = get_local_id(0); i < TILE * TILE; i += GROUP)
            if (top + i / TILE < rows && left + i % TILE < columns)
                tile[i / TILE][i % TILE] = in[i / TILE * columns + i % TILE];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (whole) {
#pragma unroll
        for (uint n = 0; n < TILE / DOWN; n++)
            *(global V *)(out + (y + n * DOWN) * rows + x) = GATHER(x, y + n * DOWN);
    } else {
        for (uint i = get_local_id(0); i < TILE * TILE; i += GROUP)
            if (left + i / TILE < columns && top + i % TILE < rows)
                out[i / TILE * rows + i % TILE] = tile[i % TILE][i / TILE];
    }
}
