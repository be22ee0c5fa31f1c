/* The seconds that a program's first clinfo_plus_open takes, for the last of its devices. */

#define CL_TARGET_OPENCL_VERSION 120
#include <clinfo_plus.h>
#include <time.h>

int main(void)
{
    cl_platform_id platform;
    cl_device_id devices[8];
    cl_uint count = 0;
    struct timespec start, end;
    const char *why;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 8, devices, &count);

    clock_gettime(CLOCK_MONOTONIC, &start);
    clinfo_plus_device *d = clinfo_plus_open(count == 8 ? devices[7] : NULL, &why);
    clock_gettime(CLOCK_MONOTONIC, &end);
    if (!d)
        return fprintf(stderr, "%s\n", why), 1;
    printf("%.9f\n", (double)(end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec) / 1e9);
    clinfo_plus_close(d);
    return 0;
}
