/* The group stands in rows of `side` work-items. Each reads one element of a tile again and again:
   `across` elements from its neighbour's in the row, and `down` from the one in the row above. */
#define READ_TILE(name, T, ONE_WORD)                                                            \
    kernel void name(global uint *out, volatile local T *tile, uint side, uint across,          \
                     uint down, uint rounds)                                                    \
    {                                                                                           \
        uint at = get_local_id(0) % side * across + get_local_id(0) / side * down;              \
        tile[at] = (T)(at + 1);                                                                 \
        barrier(CLK_LOCAL_MEM_FENCE);                                                           \
        T sum = 0;                                                                              \
        for (uint round = 0; round < rounds; round++) {                                         \
            FOUR_TIMES(FOUR_TIMES(sum += tile[at];))                                            \
        }                                                                                       \
        out[get_global_id(0)] = ONE_WORD;                                                       \
    }

/* Whole numbers of the same sizes, so that slow double arithmetic cannot hide the reads. */
READ_TILE(read_float, uint, sum)
#if !defined(__EMBEDDED_PROFILE__) || defined(cles_khr_int64)
READ_TILE(read_double, ulong, (uint)sum + (uint)(sum >> 32))
#endif
READ_TILE(read_float4, uint4, (sum.x & sum.y) | (sum.z & sum.w))
