/* Both kernels have a data race by design, which is why they have a program to themselves.

   Mesa ignores `volatile` on local memory. What keeps each load is that its address depends on
   `apart`, so the compiler cannot tell whether it is the one just written. */

#ifdef WIDTH
#define REQUIRED_WIDTH __attribute__((intel_reqd_sub_group_size(WIDTH)))
#else
#define REQUIRED_WIDTH
#endif

/* Spins for a time that grows with the id. The answer is `value`, in a form that cannot be had
   before the spin has ended. The sum is never all ones: the host checks each. */
uint after_spin(uint value, global uint *sums, uint factor, uint delay)
{
    uint sum = spin(get_local_id(0), factor, get_local_id(0) * delay);
    sums[get_global_id(0)] = sum;
    return sum == 0xffffffffu ? sum : value;
}

/* All write their ids to one cell and read it back. With `apart` at 1 they read the next cell
   instead, which is the control. */
REQUIRED_WIDTH kernel void lockstep(global uint *seen, global uint *sums, local uint *cells,
                                    uint factor, uint delay, uint apart)
{
    cells[get_local_id(0) + 1] = get_local_size(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[0] = after_spin(get_local_id(0), sums, factor, delay);
    seen[get_global_id(0)] = cells[apart];
}

/* Each sets a cell of its own and looks whether the next work-item has set its cell yet. With
   `apart` at 0 it looks at its own, which is the control. */
REQUIRED_WIDTH kernel void watch_neighbour(global uint *seen, global uint *sums, local uint *cells,
                                           uint factor, uint delay, uint apart)
{
    uint id = get_local_id(0);
    cells[id + 1] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[id] = after_spin(1, sums, factor, delay);
    seen[get_global_id(0)] = cells[id + apart];
}
