/* The first half of the words are the host's pointers to the second. One that points anywhere
   else is not followed. */
kernel void write_through(global ulong *words)
{
    ulong pointer = words[get_global_id(0)], count = get_global_size(0);
    if (pointer - (size_t)(words + count) < 8 * count)
        *(global ulong *)(size_t)pointer = get_global_id(0) + 1;
}
