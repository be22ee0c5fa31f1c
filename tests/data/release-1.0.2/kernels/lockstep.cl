#ifdef WIDTH
#define REQUIRED_WIDTH __attribute__((intel_reqd_sub_group_size(WIDTH)))
#else
#define REQUIRED_WIDTH
#endif

/* A data race by design, which is why it has a program to itself. */
REQUIRED_WIDTH kernel void lockstep(global uint *seen, global uint *spun, uint factor, uint delay)
{
    volatile local uint cell;
    uint id = get_local_id(0);

    /* The store depends on the spin, so that it cannot be moved ahead of it. The sum is never
       this value: the host checks every one. */
    uint sum = spin(id, factor, id * delay);
    cell = sum == 0xffffffffu ? sum : id;
    seen[get_global_id(0)] = cell;
    spun[get_global_id(0)] = sum;
}
