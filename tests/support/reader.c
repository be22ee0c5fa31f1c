/* What clinfo_plus.h says of each live device. reader.py prints the same from Python.

   The arguments are keys. Each line of stdin is a kernel's name, or "-", the bytes of local
   memory for each work-item, and a range. */

#define CL_TARGET_OPENCL_VERSION 120
#ifndef REAL_PATHS
#define CLP_SYS "sys"
#define CLP_SYSTEM_PROFILE "var/profile.yaml"
#endif
#include <assert.h>
#include <clinfo_plus.h>
#include <locale.h>
#include <pthread.h>

#ifdef RELEASED
#define clinfo_plus_minimal_options(d) ""
#define clinfo_plus_launch_sizes_local(d, kernel, count, items, bytes, global, local) \
    clinfo_plus_launch_sizes(d, kernel, count, items, global, local)
#endif

static cl_program build(cl_device_id device)
{
    const char *source = getenv("TEST_SOURCE");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    return program;
}

static void say_sizes(const clinfo_plus_device *d, cl_device_id device)
{
    cl_program program = NULL;
    char line[200], name[32];
    size_t bytes, items[3], global[3], local[3];
    while (fgets(line, sizeof line, stdin)) {
        int count = sscanf(line, "%31s %zu %zu %zu %zu", name, &bytes, items, items + 1, items + 2) - 2;
        program = program || *name == '-' ? program : build(device);
        cl_kernel kernel = *name == '-' ? NULL : clCreateKernel(program, name, NULL);
        if (getenv("TEST_RELEASE") && !clReleaseProgram(program))
            program = NULL;
        if (!strcmp(name, "tiles")) /* as after an earlier launch */
            clSetKernelArg(kernel, 1, 8192, NULL);
        if (bytes ? clinfo_plus_launch_sizes_local(d, kernel, count, items, bytes, global, local)
                  : clinfo_plus_launch_sizes(d, kernel, count, items, global, local))
            count = 0;
        for (int i = 0; i < count; i++)
            printf("%zu/%zu ", global[i], local[i]);
        puts(count ? "" : "refused");
    }
}

static void *open_one(void *device)
{
    return clinfo_plus_open((cl_device_id)device, NULL);
}

static void say(cl_device_id device, char **keys)
{
    const char *why;
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(threads + i, NULL, open_one, device);
    clinfo_plus_device *d = clinfo_plus_open(device, &why);
    assert(!d != !why);
    for (int i = 0; i < 4; i++) {
        void *other;
        pthread_join(threads[i], &other);
        assert(!strcmp(clinfo_plus_text(d, "id", ""),
                       clinfo_plus_text((clinfo_plus_device *)other, "id", "")));
        clinfo_plus_close((clinfo_plus_device *)other);
    }
    puts(d                                   ? clinfo_plus_text(d, "id", "")
         : strstr(why, "stale")              ? "stale"
         : strstr(why, "there is no profile") ? "no profile"
         : strstr(why, "not in the profile") ? "not found"
         : strstr(why, "not valid")          ? "not valid"
         : strstr(why, ".flat file")         ? "no companion"
                                             : why);
    if (*keys)
        printf("%s\n%s\n", clinfo_plus_build_options(d), clinfo_plus_minimal_options(d));
    for (; *keys; keys++) {
        double number = clinfo_plus_number(d, *keys, -1);
        long long bits;
        memcpy(&bits, &number, sizeof bits);
        printf("%s %lld %lld %s\n", *keys, clinfo_plus_integer(d, *keys, -1), bits,
               clinfo_plus_text(d, *keys, "none"));
    }
    say_sizes(d, device);
    clinfo_plus_close(d);
}

/* The device as a context, a queue and a sub-device, and the sub-device as the first two. */
static void say_objects(cl_device_id device)
{
#ifndef RELEASED
    cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_device_id parts[2];
    assert(!clCreateSubDevices(device, halves, 2, parts, NULL));
    cl_context whole = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_context split = clCreateContext(NULL, 2, parts, NULL, NULL, NULL);
    clinfo_plus_device *found[] = {
        clinfo_plus_open_context(whole, NULL),
        clinfo_plus_open_queue(clCreateCommandQueue(whole, device, 0, NULL), NULL),
        clinfo_plus_open(parts[1], NULL),
        clinfo_plus_open_context(split, NULL),
        clinfo_plus_open_queue(clCreateCommandQueue(split, parts[0], 0, NULL), NULL),
    };
    for (int i = 0; i < 5; i++)
        puts(clinfo_plus_text(found[i], "id", "none"));
#endif
    (void)device;
}

int main(int argc, char **argv)
{
    cl_platform_id platforms[8];
    cl_device_id devices[8];
    cl_uint platform_count = 0, count = 0;
    if (!setlocale(LC_ALL, "") || !argc)
        return 1;
    clGetPlatformIDs(8, platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count; p++)
        if (!clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 8, devices, &count))
            for (cl_uint i = 0; i < count; i++) {
                say(devices[i], argv + 1);
                if (getenv("TEST_OBJECTS"))
                    say_objects(devices[i]);
            }
    return 0;
}
