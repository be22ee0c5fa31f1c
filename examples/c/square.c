/* Square some numbers on every OpenCL device. It works the same with no profile, or a stale one.

   cc -I"$(clinfo-plus include-dir)" square.c -lOpenCL && ./a.out */

#define CL_TARGET_OPENCL_VERSION 120
#include <clinfo_plus.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 29122, MOST = 16 };

static const char *source = "kernel void square(global uint *out, uint count) {"
                            "    uint i = get_global_id(0);"
                            "    if (i < count) out[i] = i * i;"
                            "}";

static void check(cl_int status, const char *step)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with error %d\n", step, status);
        exit(1);
    }
}

static void run(cl_device_id device)
{
    static cl_uint squares[COUNT];
    size_t items = COUNT, global, local;
    cl_uint count = COUNT;
    cl_int status;
    const char *why;

    clinfo_plus_device *d = clinfo_plus_open(device, &why);
    if (!d)
        fprintf(stderr, "using defaults, because %s\n", why);

    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "making a context");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 1, &device, clinfo_plus_minimal_options(d), NULL, NULL), "building");
    cl_kernel kernel = clCreateKernel(program, "square", NULL);
    check(clinfo_plus_launch_sizes(d, kernel, 1, &items, &global, &local), "choosing sizes");

    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof squares, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof out, &out);
    clSetKernelArg(kernel, 1, sizeof count, &count);
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL), "launching");
    check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof squares, squares, 0, NULL, NULL), "reading");

    printf("%s: SIMD width %lld, groups of %zu, last square %u\n",
           clinfo_plus_text(d, "id", "unknown"), clinfo_plus_integer(d, "simd.group_size", 32),
           local, squares[COUNT - 1]);

    clinfo_plus_close(d);
    clReleaseMemObject(out);
    clReleaseCommandQueue(queue);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseContext(context);
}

int main(void)
{
    cl_platform_id platforms[MOST];
    cl_uint platform_count;
    check(clGetPlatformIDs(MOST, platforms, &platform_count), "finding a driver");
    for (cl_uint p = 0; p < platform_count && p < MOST; p++) {
        cl_device_id devices[MOST];
        cl_uint count = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &count);
        for (cl_uint i = 0; i < count && i < MOST; i++)
            run(devices[i]);
    }
    return 0;
}
