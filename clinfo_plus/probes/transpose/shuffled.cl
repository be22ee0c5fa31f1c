/* A CPU's transpose. A work-item takes a band of rows, a tile at a time, and writes whole cache
   lines of WIDTH elements, which can be streamed to memory without being read first.

   Shuffles are cheap only within a register's lanes of 16 bytes. So each lane is loaded straight
   into its final place, and only small squares within the lanes are left to turn. */

#define LANE (WIDTH / 4)

/* OpenCL's `prefetch` does nothing on PoCL, and this one ends the process on rusticl. */
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define FETCH(address) __builtin_prefetch((const void *)(size_t)(address), 0, 2)
#else
#define FETCH(address) ((void)0)
#endif

#if WIDTH == 16
#define LANE_AT(row) (*(global const uint4 *)(in + (size_t)(row) * columns))
#define LOW(a, b) (V)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5, \
                      a.s8, b.s8, a.s9, b.s9, a.sc, b.sc, a.sd, b.sd)
#define HIGH(a, b) (V)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7, \
                       a.sa, b.sa, a.sb, b.sb, a.se, b.se, a.sf, b.sf)
#else
#define LANE_AT(row) (*(global const ulong2 *)(in + (size_t)(row) * columns))
#define LOW(a, b) (V)(a.s0, b.s0, a.s2, b.s2, a.s4, b.s4, a.s6, b.s6)
#define HIGH(a, b) (V)(a.s1, b.s1, a.s3, b.s3, a.s5, b.s5, a.s7, b.s7)
#endif

#define LANES(n) (V)(LANE_AT(n), LANE_AT(n + LANE), LANE_AT(n + 2 * LANE), LANE_AT(n + 3 * LANE))
#define PUT(line, n) STORE(line, (global V *)(out + (size_t)(n) * rows))

/* A strip of WIDTH rows and LANE columns. Each stage ends by mixing in a zero that the compiler
   cannot see. LLVM would otherwise merge the stages, and take three times as many shuffles. */
void turn_strip(global const T *restrict in, global T *restrict out, uint rows, uint columns,
                T zero)
{
    V a = LANES(0) ^ zero, b = LANES(1) ^ zero;
#if WIDTH == 16
    V c = LANES(2) ^ zero, d = LANES(3) ^ zero;
    V ac = LOW(a, c) ^ zero, bd = LOW(b, d) ^ zero;
    PUT(LOW(ac, bd), 0);
    PUT(HIGH(ac, bd), 1);
    ac = HIGH(a, c) ^ zero, bd = HIGH(b, d) ^ zero;
    PUT(LOW(ac, bd), 2);
    PUT(HIGH(ac, bd), 3);
#else
    PUT(LOW(a, b), 0);
    PUT(HIGH(a, b), 1);
#endif
}

/* The tile's sides are multiples of WIDTH. */
kernel void shuffled_transpose(global const T *restrict in, uint in_start, global T *restrict out,
                               uint out_start, uint rows, uint columns, uint height, uint length,
                               uint zero)
{
    size_t top = get_global_id(0) * height, bottom = min(top + height, (size_t)rows);
    in += in_start;
    out += out_start;

    if ((rows | columns) % WIDTH) {
        for (size_t x = 0; x < columns; x++)
            for (size_t y = top; y < bottom; y++)
                out[x * rows + y] = in[y * columns + x];
        return;
    }
    for (size_t left = 0; left < columns; left += length) {
        size_t right = min(left + length, (size_t)columns);
        /* A tile has more rows than a hardware prefetcher follows. So for each line that we turn
           we ask for one of the next tile, in the order in which they lie in memory. */
        size_t next = right < columns ? top * columns + right : bottom * columns, along = 0;
        for (size_t x = left; x < right; x += LANE)
            for (size_t y = top; y < bottom; y += WIDTH) {
#pragma unroll
                for (uint n = 0; n < LANE; n++, along += WIDTH)
                    FETCH(in + next + along);
                if (along >= length)
                    next += columns, along = 0;
                turn_strip(in + y * columns + x, out + x * rows + y, rows, columns, zero);
            }
    }
}
