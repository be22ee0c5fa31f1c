/* `order` lists the words of a ring. Each is made to hold the place of the next. */
kernel void link_ring(global const uint *order, uint count, global uint *ring)
{
    uint i = get_global_id(0);
    if (i < count)
        ring[order[i]] = order[i + 1 < count ? i + 1 : 0];
}

/* One work-item follows the ring from where the last launch stopped. No load can start before
   the one ahead of it has ended. */
kernel void chase(global const uint *ring, global uint *place, uint rounds)
{
    uint at = *place;
    for (uint round = 0; round < rounds; round++) {
        FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(at = ring[at];)))
    }
    *place = at;
}
