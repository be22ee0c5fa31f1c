/* A driver with twin GPUs, whose every text is "stub". Real drivers leak, and are slow to load. */

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <string.h>

static cl_int answer(const void *from, size_t length, size_t room, void *to, size_t *size)
{
    if (size)
        *size = length;
    if (to && room < length)
        return CL_INVALID_VALUE;
    if (to)
        memcpy(to, from, length);
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_uint query, size_t room, void *to, size_t *size)
{
    cl_device_type type = CL_DEVICE_TYPE_GPU;
    if (query == CL_DEVICE_PARENT_DEVICE)
        return CL_INVALID_VALUE;
    if (query == CL_DEVICE_TYPE || query == CL_DEVICE_PLATFORM)
        return answer(query == CL_DEVICE_TYPE ? (void *)&type : &device, 8, room, to, size);
    return answer("stub", 5, room, to, size);
}

cl_int clGetPlatformInfo(cl_platform_id p, cl_uint query, size_t room, void *to, size_t *size)
{
    return answer("stub", 5, room, to, size);
}

cl_int clGetDeviceIDs(cl_platform_id p, cl_device_type t, cl_uint n, cl_device_id *to, cl_uint *count)
{
    to[0] = (cl_device_id)1;
    to[1] = (cl_device_id)2;
    *count = 2;
    return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint n, cl_platform_id *to, cl_uint *count)
{
    to[0] = (cl_platform_id)1;
    *count = 1;
    return CL_SUCCESS;
}
