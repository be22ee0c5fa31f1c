/* `room` is larger than the launch, so that a driver which rounds the launch up is seen. */
kernel void record_group_size(global uint *sizes, uint room)
{
    if (get_global_id(0) < room)
        sizes[get_global_id(0)] = get_local_size(0);
}
