/* A GPU's transpose. A group of GROUP work-items passes a square of TILE elements a side through
   local memory, in rows padded by PADDING. Where it can, it moves WIDTH elements at a time. */

#define ACROSS (TILE / WIDTH)
#define DOWN (GROUP / ACROSS)

typedef union { V whole; T part[WIDTH]; } Vector;

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void transpose(global const T *restrict in, uint in_start, global T *restrict out, uint out_start,
               uint rows, uint columns)
{
    local T tile[TILE][TILE + PADDING];
    uint top = get_group_id(0) * TILE, left = get_group_id(1) * TILE;
    uint x = get_local_id(0) % ACROSS * WIDTH, y = get_local_id(0) / ACROSS;
    bool whole = top + TILE <= rows && left + TILE <= columns && (rows | columns) % WIDTH == 0;
    in += in_start + top * columns + left;
    out += out_start + left * rows + top;

    if (whole) {
        /* All the loads first, so that they are in flight together. */
        Vector held[TILE / DOWN];
#pragma unroll
        for (uint n = 0; n < TILE / DOWN; n++)
            held[n].whole = *(global const V *)(in + (y + n * DOWN) * columns + x);
#pragma unroll
        for (uint n = 0; n < TILE / DOWN; n++)
#pragma unroll
            for (uint lane = 0; lane < WIDTH; lane++)
                tile[y + n * DOWN][x + lane] = held[n].part[lane];
    } else {
        for (uint i = get_local_id(0); i < TILE * TILE; i += GROUP)
            if (top + i / TILE < rows && left + i % TILE < columns)
                tile[i / TILE][i % TILE] = in[i / TILE * columns + i % TILE];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (whole) {
#pragma unroll
        for (uint n = 0; n < TILE / DOWN; n++) {
            Vector turned;
#pragma unroll
            for (uint lane = 0; lane < WIDTH; lane++)
                turned.part[lane] = tile[x + lane][y + n * DOWN];
            *(global V *)(out + (y + n * DOWN) * rows + x) = turned.whole;
        }
    } else {
        for (uint i = get_local_id(0); i < TILE * TILE; i += GROUP)
            if (left + i / TILE < columns && top + i % TILE < rows)
                out[i / TILE * rows + i % TILE] = tile[i % TILE][i / TILE];
    }
}
