/* clp_transpose.cl: the transpose that clinfo-plus tunes, for a matrix of any size.

   kernel void clp_transpose(global const float *in, global float *out, uint rows, uint columns)

   With -DCLP_DOUBLE, the kernel is clp_transpose_double instead. `in` has `rows` rows, and must not
   overlap `out`. Elements move bit for bit, so any type of the same size will do.

   Launch it in one dimension, with its reqd_work_group_size if it has one, else with 256 work-items
   in a group or as many as it allows. Any number of groups is right, and one for each 4096 elements
   is fast. With `clinfo-plus export options` it has the settings that were fastest on the device.
   With other options or with none, it has those that suit most devices of that kind.

   Copyright (c) 2026 The clinfo-plus authors. MIT licence. */

/* ---- Settings ---------------------------------------------------------------------------------
   In a condition, one that the options do not give counts as 0. */

#ifdef CLP_DOUBLE
#define CLP_TRANSPOSE clp_transpose_double
#define CLP_BITS(count) ulong##count
#define CLP_BYTES 8
#define CLP_TUNED(name) CLINFO_PLUS_TRANSPOSE_DOUBLE_##name
#define CLP_BANK_PADDING CLINFO_PLUS_LOCAL_MEMORY_PADDING_DOUBLE
#else
#define CLP_TRANSPOSE clp_transpose
#define CLP_BITS(count) uint##count
#define CLP_BYTES 4
#define CLP_TUNED(name) CLINFO_PLUS_TRANSPOSE_##name
#define CLP_BANK_PADDING CLINFO_PLUS_LOCAL_MEMORY_PADDING_FLOAT
#endif

/* Of the drivers for CPUs, PoCL names the processor, and only Intel's has this extension. Mesa's
   run a group in lockstep, as a GPU does, and Clover crashes on wide vectors. */
#if CLP_TUNED(KERNEL_SHUFFLED) || CLP_TUNED(KERNEL_TILED)
#define CLP_SHUFFLED CLP_TUNED(KERNEL_SHUFFLED)
#elif defined(__x86_64__) || defined(__aarch64__) || defined(cl_intel_vec_len_hint)
#define CLP_SHUFFLED 1
#endif

#if CLP_TUNED(TILE_ROWS) && CLP_TUNED(TILE_COLUMNS)
#define CLP_TILE_ROWS CLP_TUNED(TILE_ROWS)
#define CLP_TILE_COLUMNS CLP_TUNED(TILE_COLUMNS)
#elif CLP_SHUFFLED
#define CLP_TILE_ROWS (128 / CLP_BYTES)
#define CLP_TILE_COLUMNS (512 / CLP_BYTES)
#elif CLINFO_PLUS_LOCAL_MEMORY_BYTES >= 32768
#define CLP_TILE_ROWS (256 / CLP_BYTES)
#elif CLINFO_PLUS_LOCAL_MEMORY_BYTES >= 16384 || !defined(CLINFO_PLUS_LOCAL_MEMORY_BYTES)
#define CLP_TILE_ROWS 32
#else
#define CLP_TILE_ROWS 8
#endif

typedef CLP_BITS() clp_element;

#if !CLP_SHUFFLED
/* ---- For GPUs ---------------------------------------------------------------------------------
   A group passes a square tile through local memory, in padded rows. */

#define CLP_TILE CLP_TILE_ROWS

#if CLP_TUNED(VECTOR)
#define CLP_VECTOR CLP_TUNED(VECTOR)
#define CLP_PADDING CLP_TUNED(PADDING)
#else
#define CLP_VECTOR (CLP_TILE < 32 ? 1 : 16 / CLP_BYTES)
#if CLP_BANK_PADDING
#define CLP_PADDING CLP_BANK_PADDING
#else
#define CLP_PADDING 1
#endif
#endif

/* The work-items that a whole tile takes. */
#if CLP_TUNED(GROUP_SIZE)
#define CLP_GROUP CLP_TUNED(GROUP_SIZE)
#elif CLP_TILE < 32 || \
    (CLINFO_PLUS_LAUNCH_MAX_GROUP_SIZE && CLINFO_PLUS_LAUNCH_MAX_GROUP_SIZE < 128)
#define CLP_GROUP 64
#elif CLINFO_PLUS_LAUNCH_MAX_GROUP_SIZE && CLINFO_PLUS_LAUNCH_MAX_GROUP_SIZE < 256
#define CLP_GROUP 128
#else
#define CLP_GROUP 256
#endif

#define CLP_ACROSS (CLP_TILE / CLP_VECTOR)
#define CLP_DOWN (CLP_GROUP / CLP_ACROSS)
#if CLP_TILE % CLP_VECTOR || CLP_GROUP % CLP_ACROSS || CLP_TILE % CLP_DOWN
#error the work-group does not cover the tile evenly
#endif

/* Between a vector and a row or a column of the tile. */
#if CLP_VECTOR == 4
typedef CLP_BITS(4) clp_elements;
#define CLP_SCATTER(v, at) (at)[0] = v.x, (at)[1] = v.y, (at)[2] = v.z, (at)[3] = v.w
#define CLP_GATHER(x, y) (clp_elements)(tile[x][y], tile[x + 1][y], tile[x + 2][y], tile[x + 3][y])
#elif CLP_VECTOR == 2
typedef CLP_BITS(2) clp_elements;
#define CLP_SCATTER(v, at) (at)[0] = v.x, (at)[1] = v.y
#define CLP_GATHER(x, y) (clp_elements)(tile[x][y], tile[x + 1][y])
#elif CLP_VECTOR == 1
typedef clp_element clp_elements;
#define CLP_SCATTER(v, at) (at)[0] = v
#define CLP_GATHER(x, y) tile[x][y]
#else
#error a vector has 1, 2 or 4 elements
#endif

#if CLP_TUNED(GROUP_SIZE)
__attribute__((reqd_work_group_size(CLP_GROUP, 1, 1)))
#endif
kernel void CLP_TRANSPOSE(global const clp_element *restrict in, global clp_element *restrict out,
                          uint rows, uint columns)
{
    local clp_element tile[CLP_TILE][CLP_TILE + CLP_PADDING];
    uint id = get_local_id(0), group = get_local_size(0);
    uint x = id % CLP_ACROSS * CLP_VECTOR, y = id / CLP_ACROSS;
    uint down = rows / CLP_TILE + (rows % CLP_TILE > 0);
    uint tiles = down * (columns / CLP_TILE + (columns % CLP_TILE > 0));
    bool aligned = (rows | columns) % CLP_VECTOR == 0 &&
                   ((size_t)in | (size_t)out) % sizeof(clp_elements) == 0;

    /* A single row or column is a copy, and would leave each tile nearly empty. */
    if (rows == 1 || columns == 1) {
        for (size_t i = get_global_id(0); i < (size_t)rows * columns; i += get_global_size(0))
            out[i] = in[i];
        tiles = 0;
    }
    for (uint next = get_group_id(0); next < tiles; next += get_num_groups(0)) {
        uint top = next % down * CLP_TILE, left = next / down * CLP_TILE;
        uint height = min(rows - top, (uint)CLP_TILE), width = min(columns - left, (uint)CLP_TILE);
        bool whole = aligned && group >= CLP_GROUP && height == CLP_TILE && width == CLP_TILE;
        global const clp_element *from = in + (size_t)top * columns + left;
        global clp_element *to = out + (size_t)left * rows + top;

        if (!whole) {
#pragma unroll 4
            for (uint i = id; i < height * CLP_TILE; i += group)
                if (i % CLP_TILE < width)
                    tile[i / CLP_TILE][i % CLP_TILE] =
                        from[(size_t)(i / CLP_TILE) * columns + i % CLP_TILE];
        } else if (id < CLP_GROUP) {
            /* All the loads first, so that they are in flight together. */
            clp_elements held[CLP_TILE / CLP_DOWN];
#pragma unroll
            for (uint n = 0; n < CLP_TILE / CLP_DOWN; n++)
                held[n] = *(global const clp_elements *)
                    (from + (size_t)(y + n * CLP_DOWN) * columns + x);
#pragma unroll
            for (uint n = 0; n < CLP_TILE / CLP_DOWN; n++)
                CLP_SCATTER(held[n], &tile[y + n * CLP_DOWN][x]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (!whole) {
#pragma unroll 4
            for (uint i = id; i < width * CLP_TILE; i += group)
                if (i % CLP_TILE < height)
                    to[(size_t)(i / CLP_TILE) * rows + i % CLP_TILE] =
                        tile[i % CLP_TILE][i / CLP_TILE];
        } else if (id < CLP_GROUP) {
#pragma unroll
            for (uint n = 0; n < CLP_TILE / CLP_DOWN; n++)
                *(global clp_elements *)(to + (size_t)(y + n * CLP_DOWN) * rows + x) =
                    CLP_GATHER(x, y + n * CLP_DOWN);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#else
/* ---- For CPUs ---------------------------------------------------------------------------------
   A work-item takes a run of tiles along a band of rows, and writes whole cache lines, which can be
   streamed to memory without being read first.

   Shuffles are cheap only within a register's lanes of 16 bytes. So each lane is loaded straight
   into its final place, and only small squares within the lanes are left to turn. */

#define CLP_LINE (64 / CLP_BYTES)
#define CLP_LANE (16 / CLP_BYTES)
#if CLP_TILE_ROWS % CLP_LINE || CLP_TILE_COLUMNS % CLP_LINE
#error the sides of a tile must be whole cache lines
#endif

/* OpenCL's `prefetch` does nothing on PoCL, and this one ends the process on rusticl. */
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define CLP_FETCH(address) __builtin_prefetch((const void *)(size_t)(address), 0, 2)
#else
#define CLP_FETCH(address) ((void)0)
#endif

#ifdef __clang__
#define CLP_PUT(line, n) \
    __builtin_nontemporal_store(line, (global clp_line *)(out + (size_t)(n) * rows))
#else
#define CLP_PUT(line, n) (*(global clp_line *)(out + (size_t)(n) * rows) = line)
#endif

#ifdef CLP_DOUBLE
#define CLP_TURN_STRIP clp_turn_strip_double
typedef ulong8 clp_line;
typedef ulong2 clp_lane;
#define CLP_LOW(a, b) (clp_line)(a.s0, b.s0, a.s2, b.s2, a.s4, b.s4, a.s6, b.s6)
#define CLP_HIGH(a, b) (clp_line)(a.s1, b.s1, a.s3, b.s3, a.s5, b.s5, a.s7, b.s7)
#else
#define CLP_TURN_STRIP clp_turn_strip
typedef uint16 clp_line;
typedef uint4 clp_lane;
#define CLP_LOW(a, b) (clp_line)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5, \
                                 a.s8, b.s8, a.s9, b.s9, a.sc, b.sc, a.sd, b.sd)
#define CLP_HIGH(a, b) (clp_line)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7, \
                                  a.sa, b.sa, a.sb, b.sb, a.se, b.se, a.sf, b.sf)
#endif

#define CLP_LANE_AT(row) (*(global const clp_lane *)(in + (size_t)(row) * columns))
#define CLP_LANES(n) (clp_line)(CLP_LANE_AT(n), CLP_LANE_AT(n + CLP_LANE), \
                                CLP_LANE_AT(n + 2 * CLP_LANE), CLP_LANE_AT(n + 3 * CLP_LANE))

/* A strip that is a line high and a lane wide. Each stage ends by mixing in a zero that the
   compiler cannot see. LLVM would otherwise merge the stages, and take three times as many
   shuffles. No matrix has 2^31 rows and as many columns. */
void CLP_TURN_STRIP(global const clp_element *restrict in, global clp_element *restrict out,
                    uint rows, uint columns)
{
    clp_element zero = (rows & columns) >> 31;
    clp_line a = CLP_LANES(0) ^ zero, b = CLP_LANES(1) ^ zero;
#ifdef CLP_DOUBLE
    CLP_PUT(CLP_LOW(a, b), 0);
    CLP_PUT(CLP_HIGH(a, b), 1);
#else
    clp_line c = CLP_LANES(2) ^ zero, d = CLP_LANES(3) ^ zero;
    clp_line ac = CLP_LOW(a, c) ^ zero, bd = CLP_LOW(b, d) ^ zero;
    CLP_PUT(CLP_LOW(ac, bd), 0);
    CLP_PUT(CLP_HIGH(ac, bd), 1);
    ac = CLP_HIGH(a, c) ^ zero, bd = CLP_HIGH(b, d) ^ zero;
    CLP_PUT(CLP_LOW(ac, bd), 2);
    CLP_PUT(CLP_HIGH(ac, bd), 3);
#endif
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void CLP_TRANSPOSE(global const clp_element *restrict in, global clp_element *restrict out,
                          uint rows, uint columns)
{
    size_t across = ((size_t)columns + CLP_TILE_COLUMNS - 1) / CLP_TILE_COLUMNS;
    size_t tiles = ((size_t)rows + CLP_TILE_ROWS - 1) / CLP_TILE_ROWS * across;
    size_t id = get_global_id(0), end = tiles * (id + 1) / get_global_size(0);
    bool aligned = (rows | columns) % CLP_LINE == 0 && (size_t)in % sizeof(clp_lane) == 0 &&
                   (size_t)out % sizeof(clp_line) == 0;

    for (size_t tile = tiles * id / get_global_size(0); tile < end; tile++) {
        size_t top = tile / across * CLP_TILE_ROWS, left = tile % across * CLP_TILE_COLUMNS;
        size_t bottom = min(top + CLP_TILE_ROWS, (size_t)rows);
        size_t right = min(left + CLP_TILE_COLUMNS, (size_t)columns);
        if (!aligned) {
            for (size_t x = left; x < right; x++)
                for (size_t y = top; y < bottom; y++)
                    out[x * rows + y] = in[y * columns + x];
            continue;
        }
        /* A tile has more rows than a hardware prefetcher follows. So for each line that we turn
           we ask for one of the next tile, in the order in which they lie in memory. */
        size_t next = right < columns ? top * columns + right : bottom * columns, along = 0;
        for (size_t x = left; x < right; x += CLP_LANE)
            for (size_t y = top; y < bottom; y += CLP_LINE) {
#pragma unroll
                for (uint n = 0; n < CLP_LANE; n++, along += CLP_LINE)
                    CLP_FETCH(in + next + along);
                if (along >= CLP_TILE_COLUMNS)
                    next += columns, along = 0;
                CLP_TURN_STRIP(in + y * columns + x, out + x * rows + y, rows, columns);
            }
    }
}
#endif
