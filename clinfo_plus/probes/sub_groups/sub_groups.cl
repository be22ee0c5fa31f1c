#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define HAS_EXTENSION 1
#else
#define HAS_EXTENSION 0
#endif

kernel void use_sub_groups(global const uint *data, global uint *out)
{
    uint i = get_global_id(0), items = get_global_size(0);
    out[i] = get_sub_group_id();
    out[items + i] = get_sub_group_local_id();
    out[2 * items + i] = get_sub_group_size();
    out[3 * items + i] = sub_group_reduce_add(data[i]);
    out[4 * items + i] = sub_group_broadcast(data[i], 0u);
    out[5 * items + i] = HAS_EXTENSION;
}
