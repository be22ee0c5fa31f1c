/* A CPU's transpose. A work-item takes a block of the matrix, and turns it in squares whose rows
   are whole cache lines: WIDTH vectors of WIDTH elements, shuffled in registers. Whole lines can
   be streamed to memory without being read first. */

void turn_square(global const T *restrict in, global T *restrict out, uint rows, uint columns)
{
    V line[WIDTH], dealt[WIDTH];
#pragma unroll
    for (uint n = 0; n < WIDTH; n++)
        line[n] = *(global const V *)(in + n * columns);
    /* Each deal moves one bit of an element's column into its row. */
#pragma unroll
    for (uint bit = 1; bit < WIDTH; bit *= 2) {
#pragma unroll
        for (uint n = 0; n < WIDTH / 2; n++) {
            dealt[n] = (V)(line[2 * n].even, line[2 * n + 1].even);
            dealt[n + WIDTH / 2] = (V)(line[2 * n].odd, line[2 * n + 1].odd);
        }
#pragma unroll
        for (uint n = 0; n < WIDTH; n++)
            line[n] = dealt[n];
    }
#pragma unroll
    for (uint n = 0; n < WIDTH; n++)
        STORE(line[n], (global V *)(out + n * rows));
}

kernel void transpose(global const T *restrict in, uint in_start, global T *restrict out,
                      uint out_start, uint rows, uint columns, uint height, uint length)
{
    uint left = get_global_id(0) * length, right = min(left + length, columns);
    uint top = get_global_id(1) * height, bottom = min(top + height, rows);
    in += in_start;
    out += out_start;

    if ((rows | columns) % WIDTH == 0) {
        for (uint x = left; x < right; x += WIDTH)
            for (uint y = top; y < bottom; y += WIDTH)
                turn_square(in + y * columns + x, out + x * rows + y, rows, columns);
    } else {
        for (uint x = left; x < right; x++)
            for (uint y = top; y < bottom; y++)
                out[x * rows + y] = in[y * columns + x];
    }
}
