/* An ordinary program: it takes the first platform's first device, and knows nothing of us.
   It multiplies two matrices, checks a sample, and prints the device and the best time. */

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <time.h>

enum { N = 1024, ROUNDS = 5 };

static const char *source =
    "kernel void multiply(global const float *a, global float *c) {"
    "    size_t n = get_global_size(0), x = get_global_id(0), y = get_global_id(1);"
    "    float sum = 0;"
    "    for (size_t k = 0; k < n; k++) sum += a[y * n + k] * a[k * n + x];"
    "    c[y * n + x] = sum;"
    "}";

static float a[N * N], c[N * N];

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    char name[256];
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 1;
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    for (int i = 0; i < N * N; i++)
        a[i] = i % 7;

    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "multiply", NULL);
    cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY, sizeof a, NULL, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof c, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof in, &in);
    clSetKernelArg(kernel, 1, sizeof out, &out);

    double best = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds();
        clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, sizeof a, a, 0, NULL, NULL);
        clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){N, N}, NULL, 0, NULL, NULL);
        clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof c, c, 0, NULL, NULL);
        double taken = seconds() - start;
        best = taken < best ? taken : best;
    }
    for (int i = 0; i < N; i++) {
        float sum = 0;
        for (int k = 0; k < N; k++)
            sum += a[i * N + k] * a[k * N + i];
        if (c[i * N + i] != sum)
            return 2;
    }
    printf("%s\n%.6f\n", name, best);
    return 0;
}
