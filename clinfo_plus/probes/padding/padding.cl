/* The group stands in rows of `side` work-items. Each reads one element of a tile again and again:
   `across` elements from its neighbour's in the row, and `down` from the one in the row above.

   The address moves on by `step` after each load. That is 0, which no compiler can know, so none
   can merge the loads. The control passes 1. */
#define READ_TILE(name, T, ONE_WORD)                                                            \
    kernel void name(global uint *out, local T *tile, uint elements, uint side, uint across,    \
                     uint down, uint step, uint rounds)                                         \
    {                                                                                           \
        for (uint i = get_local_id(0); i < elements; i += get_local_size(0))                    \
            tile[i] = (T)(i + 1);                                                               \
        barrier(CLK_LOCAL_MEM_FENCE);                                                           \
        local T *at = tile + get_local_id(0) % side * across + get_local_id(0) / side * down;   \
        T sum = 0;                                                                              \
        for (uint round = 0; round < rounds; round++) {                                         \
            FOUR_TIMES(FOUR_TIMES(sum += *at; at += step;))                                     \
        }                                                                                       \
        out[get_global_id(0)] = ONE_WORD;                                                       \
    }

/* Whole numbers of the same sizes, so that slow double arithmetic cannot hide the reads. */
READ_TILE(read_float, uint, sum)
#if !defined(__EMBEDDED_PROFILE__) || defined(cles_khr_int64)
READ_TILE(read_double, ulong, (uint)sum + (uint)(sum >> 32))
#endif
READ_TILE(read_float4, uint4, (sum.x & sum.y) | (sum.z & sum.w))
