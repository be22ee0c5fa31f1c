#define PARAMETERS global const uint *data, global uint *out, local uint *near
#define OUT(row) out[row * get_global_size(0) + get_global_id(0)]

#if defined(GENERIC)
void add_100(uint *anywhere)
{
    *anywhere += 100;
}

/* Which space the pointer is in depends on the data, so no compiler can work it out. */
kernel void use_generic(PARAMETERS)
{
    uint x = data[get_global_id(0)], own = x + 2;
    OUT(0) = x;
    near[get_local_id(0)] = x + 1;
    uint *chosen = &own;
    if (x % 3 == 0)
        chosen = &OUT(0);
    if (x % 3 == 1)
        chosen = &near[get_local_id(0)];
    add_100(chosen);
    OUT(1) = near[get_local_id(0)];
    OUT(2) = own;
}

#elif defined(COLLECTIVES)
kernel void use_collectives(PARAMETERS)
{
    uint x = data[get_global_id(0)];
    OUT(0) = work_group_reduce_add(x);
    OUT(1) = work_group_scan_inclusive_add(x);
    OUT(2) = work_group_broadcast(x, get_local_size(0) - 1);
}

#elif defined(ASSEMBLY)
kernel void use_assembly(PARAMETERS)
{
    uint x = data[get_global_id(0)], square;
#if defined(__AMDGCN__)
    __asm__("v_mul_lo_u32 %0, %1, %1" : "=v"(square) : "v"(x));
    OUT(1) = 1;
#elif defined(TARGET_IS_PTX)
    __asm__("mul.lo.u32 %0, %1, %1;" : "=r"(square) : "r"(x));
    OUT(1) = 0;
#else
#error the target is neither PTX nor AMDGCN
#endif
    OUT(0) = square;
}
#endif
