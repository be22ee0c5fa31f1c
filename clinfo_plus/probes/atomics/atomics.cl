/* ADD gives the old value. CLAIM is true for the one work-item that changes a cell from 0. */
#if defined(INT64)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define T ulong
#define CELL ulong
#define ADD(cell, scope) atom_add(cell, (ulong)step)
#define CLAIM(cell, scope) (atom_cmpxchg(cell, 0ul, 1ul << 40) == 0)
#elif defined(C11)
#define T uint
#define CELL atomic_uint
#define ADD(cell, scope) atomic_fetch_add_explicit(cell, step, memory_order_relaxed, scope)
#define CLAIM(cell, scope)                                                                    \
    (unclaimed = 0, atomic_compare_exchange_strong_explicit(cell, &unclaimed, 1u,             \
                                                            memory_order_relaxed,             \
                                                            memory_order_relaxed, scope))
#else
#define T uint
#define CELL uint
#define ADD(cell, scope) atomic_add(cell, step)
#define CLAIM(cell, scope) (atomic_cmpxchg(cell, 0u, 1u) == 0)
#endif

kernel void take_tickets(global CELL *cells, global T *out, uint step, uint rounds)
{
    local CELL near[2];
    if (get_local_id(0) == 0)
        ((local T *)near)[0] = ((local T *)near)[1] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint i = get_global_id(0), items = get_global_size(0);
    T tickets = 0, near_tickets = 0, unclaimed;
    for (uint round = 0; round < rounds; round++) {
        tickets += ADD(&cells[0], memory_scope_device);
        near_tickets += ADD(&near[0], memory_scope_work_group);
    }
    out[i] = tickets;
    out[items + i] = near_tickets;
    out[2 * items + i] = CLAIM(&cells[1], memory_scope_device);
    out[3 * items + i] = CLAIM(&near[1], memory_scope_work_group);
}
