/* Word i of the source is i × ODD, so that no two are alike. A launch takes the words from `first`
   up to `end`, and each work-item `share` of them: in a row if the groups are of one, and
   interleaved with its neighbours' otherwise. */

#define EACH_WORD(i)                                                                            \
    for (uint k = 0, i = first + get_group_id(0) * get_local_size(0) * share + get_local_id(0); \
         k < share && i < end; k++, i += get_local_size(0))

kernel void fill(global uint *out, uint first, uint end, uint share, uint odd, uint as_small_floats)
{
    EACH_WORD(i) {
        uint place = i % PERIOD;
        float small = (int)(place * odd >> 30) - (int)(place & 1) - (place % 16 != 0);
        out[i] = as_small_floats ? as_uint(small) : i * odd;
    }
}

/* Counts the words of `out` that are where a transpose of the source would put them. With one
   row that is a copy. An element is 2^`wide` words. */
kernel void count_right(global const uint *out, uint first, uint end, uint share, uint odd,
                        uint rows, uint columns, uint wide, global uint *counts)
{
    uint right = 0;
    EACH_WORD(i) {
        uint element = i >> wide;
        uint origin = rows == 1 ? element : element % rows * columns + element / rows;
        right += out[i] == ((origin << wide) + (i - (element << wide))) * odd;
    }
    counts[first / share + get_global_id(0)] = right;
}
