/* clinfo_plus.h: the measured profile of an OpenCL device, for C99 and C++.
   SPDX-License-Identifier: MIT

       clinfo_plus_device *d = clinfo_plus_open(device, NULL);
       long long width = clinfo_plus_integer(d, "simd.group_size", 32);
       clBuildProgram(program, 1, &device, clinfo_plus_minimal_options(d), NULL, NULL);
       clinfo_plus_launch_sizes(d, kernel, 2, items, global, local);
       clinfo_plus_close(d);

   You may copy this file into your project. It needs only libc and OpenCL 1.1. It never prints or
   exits, keeps no global state, and does not depend on the locale. Any number of threads may read
   one clinfo_plus_device. Every function accepts NULL for it, so a program also works on a machine
   with no profile, and on systems other than Linux. Opening takes up to 64 KiB of stack. If you
   define CL_TARGET_OPENCL_VERSION, do so before you include this.

   `man clinfo-plus-profile` lists the keys. Names that start with clp_ or CLP_ are private. */

#ifndef CLINFO_PLUS_READER_H /* CLINFO_PLUS_H guards the output of `clinfo-plus export header` */
#define CLINFO_PLUS_READER_H

#if !defined(CL_TARGET_OPENCL_VERSION) && !defined(CL_VERSION_1_0)
#define CL_TARGET_OPENCL_VERSION 300
#endif
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

typedef struct clinfo_plus_device clinfo_plus_device;

/* The device's entry in $CLINFO_PLUS_PROFILE, else in the system's profile with what the user's
   adds to it. A sub-device gets its parent's. NULL unless it is current and valid. If `why` is
   given, it gets a constant text that says why the result is NULL, or else NULL. */
static inline clinfo_plus_device *clinfo_plus_open(cl_device_id device, const char **why);
/* The same for a queue's device, and for the one device of a context. */
static inline clinfo_plus_device *clinfo_plus_open_queue(cl_command_queue queue, const char **why);
static inline clinfo_plus_device *clinfo_plus_open_context(cl_context context, const char **why);
static inline void clinfo_plus_close(clinfo_plus_device *d);

/* Each gives `fallback` if the key has no value, or none of that type. Booleans are 0 and 1, and
   an integer drops any fraction. A text is what `clinfo-plus get` prints, and lasts until close. */
static inline long long clinfo_plus_integer(const clinfo_plus_device *d, const char *key,
                                            long long fallback);
static inline double clinfo_plus_number(const clinfo_plus_device *d, const char *key,
                                        double fallback);
static inline const char *clinfo_plus_text(const clinfo_plus_device *d, const char *key,
                                           const char *fallback);

/* What `clinfo-plus export options` prints with --minimal and with --stable, or "" with no profile.
   The minimal ones are the same for like cards, and leave -cl-std to you. */
static inline const char *clinfo_plus_minimal_options(const clinfo_plus_device *d);
static inline const char *clinfo_plus_build_options(const clinfo_plus_device *d);

/* Sizes for clEnqueueNDRangeKernel that cover `items` in one to three dimensions. `global` is
   padded to whole groups, so the kernel must check its bounds. The group is within the kernel's
   limit, or is its reqd_work_group_size. With no profile, the driver's figures are used. `kernel`
   may be NULL; with neither, nothing is known and the group is a single work-item. */
static inline cl_int clinfo_plus_launch_sizes(const clinfo_plus_device *d, cl_kernel kernel,
                                              cl_uint dimensions, const size_t *items,
                                              size_t *global, size_t *local);
/* The same for a kernel whose arguments take `bytes_per_item` of local memory for each work-item.
   The result is CL_OUT_OF_RESOURCES if no group fits. */
static inline cl_int clinfo_plus_launch_sizes_local(const clinfo_plus_device *d, cl_kernel kernel,
                                                    cl_uint dimensions, const size_t *items,
                                                    size_t bytes_per_item, size_t *global,
                                                    size_t *local);

/* ---- Entries --------------------------------------------------------------------------------- */

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A line of profile.flat. One with no key starts a section, and one with no value ends the file. */
typedef struct {
    const char *key, *value;
    size_t length; /* of the value, which may hold a zero byte */
    int seen;
} clp_line;

struct clinfo_plus_device {
    char *text;
    clp_line *lines, *entry;
    cl_device_id device;
    clinfo_plus_device *own; /* the user's entry, if it adds to this one */
    char *options;           /* of the two together */
    char *minimal;
};

static inline int clp_starts(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

static inline clp_line *clp_find(clp_line *section, const char *prefix, const char *key)
{
    for (clp_line *line = section + 1; line->key; line++)
        if (clp_starts(line->key, prefix) && !strcmp(line->key + strlen(prefix), key))
            return line;
    return NULL;
}

/* Whether a list of words has this one. */
static inline int clp_offers(const char *words, const char *name)
{
    for (const char *at = words; at && *name && (at = strstr(at, name)); at++)
        if ((at == words || strchr(" \t\n", at[-1])) && strchr(" \t\n", at[strlen(name)]))
            return 1;
    return 0;
}

static inline const char *clp_get(clp_line *section, const char *key)
{
    const clp_line *line = clp_find(section, "", key);
    return line ? line->value : "";
}

static inline int clp_is(clp_line *section, const char *key, const char *value)
{
    return !strcmp(clp_get(section, key), value);
}

/* ---- Two entries as one: the rules of clinfo_plus/profile/layers.py -------------------------- */

enum { CLP_OVERRIDE = 5 };

#define CLP_EACH_FACT(line, entry) \
    for (clp_line *line = entry + 1; line->key && clp_starts(line->key, "layer."); line++)

static inline const char *clp_fact(clp_line *entry, const char *name)
{
    CLP_EACH_FACT(line, entry)
        if (!strcmp(line->key + strlen("layer."), name))
            return line->value;
    return "";
}

static inline int clp_weight(clp_line *entry, int own, const char *key)
{
    const char *settings = own ? clp_fact(entry, "own_settings") : "";
    if (clp_offers(clp_fact(entry, "overridden"), key))
        return !own ? CLP_OVERRIDE : clp_offers(settings, key) ? CLP_OVERRIDE + 1 : 0;
    const clp_line *line = clp_find(entry, "", key);
    if (!line && !clp_offers(clp_fact(entry, "absent"), key))
        return 0;
    if ((line && !strcmp(key, "depth") && !strcmp(line->value, "full")) ||
        (clp_starts(key, "health.") && *clp_fact(entry, "failing")))
        return own ? 4 : 5;
    return !own ? 3 : strchr(key, '.') && clp_offers(settings, "environment") ? 4 : 2;
}

/* The same, or 0 if the value rests on one that the other entry overrides with something else. */
static inline int clp_weight_beside(clp_line *entry, clp_line *other, int own, const char *key)
{
    const char *prefix = "layer.resting_on.";
    int weight = clp_weight(entry, own, key);
    CLP_EACH_FACT(line, other) {
        if (weight >= CLP_OVERRIDE || !clp_starts(line->key, prefix) || !clp_offers(line->value, key))
            continue;
        const char *base = line->key + strlen(prefix);
        if (clp_weight(other, !own, base) > clp_weight(entry, own, base) &&
            !clp_is(entry, base, clp_get(other, base)))
            return 0;
    }
    return weight;
}

/* The entry that a key's value comes from, if any. */
static inline clp_line *clp_source(const clinfo_plus_device *d, const char *key)
{
    if (!d->own)
        return d->entry;
    int theirs = clp_weight_beside(d->entry, d->own->entry, 0, key);
    int mine = clp_weight_beside(d->own->entry, d->entry, 1, key);
    return mine > theirs ? d->own->entry : theirs ? d->entry : NULL;
}

/* ---- Values ---------------------------------------------------------------------------------- */

static inline void clinfo_plus_close(clinfo_plus_device *d)
{
    while (d) {
        clinfo_plus_device *own = d->own;
        free(d->text);
        free(d->lines);
        free(d->options);
        free(d->minimal);
        free(d);
        d = own;
    }
}

static inline const char *clinfo_plus_text(const clinfo_plus_device *d, const char *key,
                                           const char *fallback)
{
    clp_line *entry = d && key ? clp_source(d, key) : NULL;
    const clp_line *line = entry ? clp_find(entry, "", key) : NULL;
    return line ? line->value : fallback;
}

static inline const char *clinfo_plus_build_options(const clinfo_plus_device *d)
{
    return !d ? "" : d->options ? d->options : clp_get(d->entry, "build_options");
}

static inline const char *clinfo_plus_minimal_options(const clinfo_plus_device *d)
{
    return d ? d->minimal : "";
}

static inline size_t clp_digits(const char *text)
{
    return strspn(text, "0123456789");
}

static inline double clinfo_plus_number(const clinfo_plus_device *d, const char *key,
                                        double fallback)
{
    const char *text = clinfo_plus_text(d, key, "");
    if (!strcmp(text, "true") || !strcmp(text, "false"))
        return *text == 't';
    size_t whole = clp_digits(text);
    const char *fraction = text + whole + (text[whole] == '.');
    size_t places = clp_digits(fraction);
    const char *rest = fraction + places;
    long exponent = 0;
    if (rest[0] == 'e' && (rest[1] == '+' || rest[1] == '-') && clp_digits(rest + 2) < 4) {
        exponent = strtol(rest + 1, NULL, 10);
        rest += 2 + clp_digits(rest + 2);
    }
    if (!whole || whole + places > 32 || *rest)
        return fallback;
    /* strtod wants the locale's decimal point, so it gets 25e-1 for 2.5. */
    char plain[64];
    memcpy(plain, text, whole);
    memcpy(plain + whole, fraction, places);
    snprintf(plain + whole + places, 32, "e%ld", exponent - (long)places);
    return strtod(plain, NULL);
}

static inline long long clinfo_plus_integer(const clinfo_plus_device *d, const char *key,
                                            long long fallback)
{
    const char *text = clinfo_plus_text(d, key, "");
    double number = clinfo_plus_number(d, key, -1);
    if (number < 0 || number >= (double)LLONG_MAX)
        return fallback;
    return text[clp_digits(text)] ? (long long)number : strtoll(text, NULL, 10);
}

/* ---- Launch sizes: the rule of clinfo_plus/api/launch.py, which gives the reasons ------------ */

enum { CLP_USUAL_ROOM = 32768, CLP_RESERVED_BYTES = 1024 };

typedef struct {
    int cpu;
    size_t group, sides[3], width, shape[2], units, required[3];
    cl_ulong room; /* in local memory, for the arguments */
} clp_limits;

static inline size_t clp_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t clp_groups(size_t count, size_t side)
{
    return (count - 1) / side + 1;
}

static inline int clp_wastes(size_t count, size_t side, size_t slack)
{
    return (side - count % side) % side > count / slack;
}

static inline void clp_cpu_group(const clp_limits *limits, cl_uint dimensions, const size_t *items,
                                 size_t *group)
{
    size_t total = 1;
    for (cl_uint i = 0; i < dimensions; i++)
        total = items[i] > SIZE_MAX / total ? SIZE_MAX : total * items[i];
    size_t share = total < limits->units ? 1 : total / limits->units;
    size_t room = clp_min(clp_min(limits->group, 4096), share);
    for (cl_uint i = 0; i < dimensions; i++) {
        size_t most = clp_min(limits->sides[i], room), side = 4096;
        if (dimensions == 1) {
            while (side > most || clp_wastes(items[i], side, 16))
                side /= 2;
        } else {
            side = clp_groups(items[i], clp_groups(items[i], most));
            if (i == 0 && items[i] % side && clp_groups(side, 16) * 16 <= most)
                side = clp_groups(side, 16) * 16;
            while (clp_wastes(items[i], side, 16))
                side--;
        }
        group[i] = side;
        room /= side;
    }
}

static inline void clp_gpu_group(const clp_limits *limits, cl_uint dimensions, const size_t *items,
                                 size_t *group)
{
    size_t size = clp_min(clp_min(limits->group, 256), limits->sides[0]), width = limits->width;
    size_t x = size < width ? size : size / width * width, y = 1, z = 1;
    if (dimensions > 1 && limits->shape[0] && limits->shape[0] <= limits->group / limits->shape[1]) {
        x = limits->shape[0];
        y = limits->shape[1];
    }
    for (; x % (2 * width) == 0 && clp_wastes(items[0], x, 8); x /= 2)
        y *= 2;
    for (; dimensions > 1 && y % 2 == 0 && clp_wastes(items[1], y, 8); y /= 2)
        z *= dimensions > 2 && z < items[2] ? 2 : 1;
    group[0] = clp_min(x, limits->sides[0]);
    group[1] = clp_min(y, limits->sides[1]);
    group[2] = clp_min(z, limits->sides[2]);
}

/* Sets `sizes` if the key has at least `count` of them. None is 0, or large enough to overflow. */
static inline void clp_sizes(const clinfo_plus_device *d, const char *key, size_t count,
                             size_t *sizes)
{
    const char *text = clinfo_plus_text(d, key, "");
    size_t found[3];
    for (size_t i = 0; i < count; i++) {
        unsigned long long size = strtoull(text, NULL, 10);
        if (!clp_digits(text) || !size)
            return;
        found[i] = size < 1u << 30 ? (size_t)size : 1u << 30;
        text += clp_digits(text);
        text += *text == ' ';
    }
    memcpy(sizes, found, count * sizeof *sizes);
}

static inline void clp_measured_limits(const clinfo_plus_device *d, clp_limits *limits)
{
    limits->cpu = !strcmp(clinfo_plus_text(d, "type", ""), "cpu");
    clp_sizes(d, "launch.max_group_size", 1, &limits->group);
    limits->sides[0] = limits->sides[1] = limits->group;
    limits->sides[2] = 64;
    clp_sizes(d, "reported.max_group_sides", 3, limits->sides);
    clp_sizes(d, "simd.group_size", 1, &limits->width);
    clp_sizes(d, "launch.best_shape", 2, limits->shape);
    clp_sizes(d, "reported.compute_units", 1, &limits->units);
    limits->room = (cl_ulong)clinfo_plus_integer(d, "local_memory.bytes", (long long)limits->room);
}

/* What the kernel declares itself. The driver also counts any arguments that are set, so we ask
   about a new kernel object. Intel's runtime makes none once the program is released. */
static inline cl_int clp_own_local_bytes(cl_kernel kernel, cl_device_id device, cl_ulong *bytes)
{
    cl_program program = NULL;
    cl_kernel fresh = NULL;
    char name[1024];
    if (!clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL) &&
        !clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL))
        fresh = clCreateKernel(program, name, NULL);
    cl_int status = clGetKernelWorkGroupInfo(fresh ? fresh : kernel, device, CL_KERNEL_LOCAL_MEM_SIZE,
                                             sizeof *bytes, bytes, NULL);
    if (fresh)
        clReleaseKernel(fresh);
    return status;
}

static inline cl_int clp_kernel_limits(cl_kernel kernel, cl_device_id device, int uses_local,
                                       clp_limits *limits)
{
    size_t most = 0;
    cl_ulong own = 0;
    cl_int status =
        clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
    limits->group = clp_min(limits->group, most ? most : 1);
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                             sizeof limits->required, limits->required, NULL);
    if (status == CL_SUCCESS && uses_local)
        status = clp_own_local_bytes(kernel, device, &own);
    limits->room = limits->room > own ? limits->room - own : 0;
    return status;
}

/* With no profile, the kernel may run on any device that it was built for. */
static inline cl_int clp_reported_limits(cl_kernel kernel, int uses_local, clp_limits *limits)
{
    cl_context context = NULL;
    cl_device_id devices[256];
    size_t bytes = 0;
    cl_int status = clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof context, &context, NULL);
    if (status == CL_SUCCESS)
        status = clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &bytes);
    if (status != CL_SUCCESS)
        return status;
    limits->group = limits->sides[0] = limits->sides[1] = limits->sides[2] = SIZE_MAX;
    limits->room = CL_ULONG_MAX;
    status = CL_INVALID_PROGRAM_EXECUTABLE;
    for (size_t k = 0; k < clp_min(bytes, sizeof devices) / sizeof *devices; k++) {
        clp_limits built = *limits;
        built.room = CLP_USUAL_ROOM;
        clGetDeviceInfo(devices[k], CL_DEVICE_LOCAL_MEM_SIZE, sizeof built.room, &built.room, NULL);
        if (clp_kernel_limits(kernel, devices[k], uses_local, &built) != CL_SUCCESS)
            continue;
        built.room = built.room < limits->room ? built.room : limits->room;
        cl_device_type type = 0;
        cl_uint units = 0;
        size_t sides[16] = {0}, width = 0;
        clGetDeviceInfo(devices[k], CL_DEVICE_TYPE, sizeof type, &type, NULL);
        clGetDeviceInfo(devices[k], CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
        clGetDeviceInfo(devices[k], CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sides, sides, NULL);
        clGetKernelWorkGroupInfo(kernel, devices[k], CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                 sizeof width, &width, NULL);
        built.cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
        built.units = units ? units : 1;
        built.width = width ? clp_min(width, 256) : 1;
        for (int i = 0; i < 3; i++)
            built.sides[i] = clp_min(built.sides[i], sides[i] ? sides[i] : 1);
        *limits = built;
        status = CL_SUCCESS;
    }
    return status;
}

static inline cl_int clinfo_plus_launch_sizes(const clinfo_plus_device *d, cl_kernel kernel,
                                              cl_uint dimensions, const size_t *items,
                                              size_t *global, size_t *local)
{
    return clinfo_plus_launch_sizes_local(d, kernel, dimensions, items, 0, global, local);
}

static inline cl_int clinfo_plus_launch_sizes_local(const clinfo_plus_device *d, cl_kernel kernel,
                                                    cl_uint dimensions, const size_t *items,
                                                    size_t bytes_per_item, size_t *global,
                                                    size_t *local)
{
    if (dimensions < 1 || dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    if (!items || !global || !local)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < dimensions; i++)
        if (!items[i] || items[i] > SIZE_MAX / 2)
            return CL_INVALID_GLOBAL_WORK_SIZE;

    clp_limits limits = {0, 1, {1, 1, 1}, 1, {0, 0}, 1, {0, 0, 0}, CLP_USUAL_ROOM};
    cl_int status = CL_SUCCESS;
    if (d)
        clp_measured_limits(d, &limits);
    if (kernel)
        status = d ? clp_kernel_limits(kernel, d->device, bytes_per_item > 0, &limits)
                   : clp_reported_limits(kernel, bytes_per_item > 0, &limits);
    if (status != CL_SUCCESS)
        return status;
    if (bytes_per_item) {
        size_t most = 1;
        while (most < limits.group && limits.room > CLP_RESERVED_BYTES &&
               most <= (limits.room - CLP_RESERVED_BYTES) / bytes_per_item / 2)
            most *= 2;
        limits.group = clp_min(limits.group, most);
    }

    size_t group[3] = {1, 1, 1};
    if (limits.required[0] && limits.required[1] && limits.required[2])
        memcpy(group, limits.required, sizeof group);
    else
        (limits.cpu ? clp_cpu_group : clp_gpu_group)(&limits, dimensions, items, group);
    if ((d || kernel) && bytes_per_item > limits.room / group[0] / group[1] / group[2])
        return CL_OUT_OF_RESOURCES;
    for (cl_uint i = dimensions; i < 3; i++)
        if (limits.required[i] > 1)
            return CL_INVALID_WORK_GROUP_SIZE;
    for (cl_uint i = 0; i < dimensions; i++) {
        global[i] = clp_groups(items[i], group[i]) * group[i];
        local[i] = group[i];
    }
    return CL_SUCCESS;
}

/* ---- Contexts and queues --------------------------------------------------------------------- */

/* A sub-device's parent, or that one's. A driver of OpenCL 1.1 refuses the query. */
static inline cl_device_id clp_whole(cl_device_id device)
{
    enum { PARENT = 0x1042 };
    for (int depth = 0; device && depth < 16; depth++) {
        cl_device_id parent = NULL;
        if (clGetDeviceInfo(device, PARENT, sizeof parent, &parent, NULL) || !parent)
            break;
        device = parent;
    }
    return device;
}

static inline clinfo_plus_device *clinfo_plus_open_queue(cl_command_queue queue, const char **why)
{
    cl_device_id device = NULL;
    if (queue)
        clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    return clinfo_plus_open(device, why);
}

static inline clinfo_plus_device *clinfo_plus_open_context(cl_context context, const char **why)
{
    cl_device_id devices[256] = {NULL};
    size_t bytes = 0;
    if (context && clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &bytes))
        bytes = 0;
    for (size_t i = 1; i < clp_min(bytes, sizeof devices) / sizeof *devices; i++)
        if (clp_whole(devices[i]) != clp_whole(devices[0])) {
            if (why)
                *why = "the context has several devices. Give one, or a queue";
            return NULL;
        }
    return clinfo_plus_open(devices[0], why);
}

#ifndef __linux__

static inline clinfo_plus_device *clinfo_plus_open(cl_device_id device, const char **why)
{
    (void)device;
    if (why)
        *why = "only Linux has profiles";
    return NULL;
}

#else

/* ---- Files ----------------------------------------------------------------------------------- */

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <sys/utsname.h>
#include <unistd.h>

/* -std=c99 and _POSIX_C_SOURCE hide these, and a header comes too late to ask for them. */
#ifndef __cplusplus
extern ssize_t readlink(const char *, char *, size_t);
extern char *realpath(const char *, char *);
extern int getpwuid_r(uid_t, struct passwd *, char *, size_t, struct passwd **);
#endif

#ifndef CLP_SYSTEM_PROFILE
#define CLP_SYSTEM_PROFILE "/var/lib/clinfo-plus/profile.yaml"
#endif
#ifndef CLP_SYS
#define CLP_SYS "/sys"
#endif

enum { CLP_PATH = 4096, CLP_WORDS = 1024, CLP_LARGEST_FILE = 32 << 20 };

/* `path` has room for CLP_PATH bytes. If they do not fit, it is empty and so names nothing. */
static inline char *clp_join(char *path, const char *first, const char *second, const char *third)
{
    size_t a = strlen(first), b = strlen(second), c = strlen(third);
    if (a + b + c >= CLP_PATH) {
        *path = 0;
        return path;
    }
    memmove(path, first, a);
    memcpy(path + a, second, b);
    memcpy(path + a + b, third, c + 1);
    return path;
}

static inline const char *clp_basename(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static inline int clp_ends(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) && !strcmp(text + strlen(text) - strlen(suffix), suffix);
}

static inline int clp_is_file(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

/* Reads at most room - 1 bytes and adds a zero byte. Gives their count, or -1. */
static inline long clp_read(const char *path, char *text, size_t room)
{
    FILE *file = fopen(path, "rbe");
    *text = 0;
    if (!file)
        return -1;
    setbuf(file, NULL);
    size_t length = fread(text, 1, room - 1, file);
    text[length] = 0;
    fclose(file);
    return (long)length;
}

static inline char *clp_read_all(const char *path, size_t *length)
{
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode) || status.st_size > CLP_LARGEST_FILE)
        return NULL;
    char *text = (char *)malloc((size_t)status.st_size + 1);
    long count = text ? clp_read(path, text, (size_t)status.st_size + 1) : 0;
    *length = count < 0 ? 0 : (size_t)count;
    return text;
}

static inline char *clp_strip(char *text)
{
    const char *blanks = " \t\n\v\f\r\x1c\x1d\x1e\x1f";
    for (size_t end = strlen(text); end && strchr(blanks, text[end - 1]); end--)
        text[end - 1] = 0;
    return text + strspn(text, blanks);
}

/* The first line of a kernel attribute, or "". `text` has room for CLP_WORDS bytes. */
static inline const char *clp_attribute(char *text, const char *folder, const char *name)
{
    char path[CLP_PATH];
    clp_read(clp_join(path, folder, "/", name), text, CLP_WORDS);
    text[strcspn(text, "\r\n")] = 0;
    return clp_strip(text);
}

/* Whether a file's size and time are those in `stamp`. */
static inline int clp_has_stamp(const struct stat *status, const char *stamp)
{
#ifdef st_mtime
    long nanoseconds = status->st_mtim.tv_nsec;
#else
    long nanoseconds = (long)status->st_mtimensec;
#endif
    char now[64];
    unsigned long long time = (unsigned long long)status->st_mtime * 1000000000u;
    snprintf(now, sizeof now, "%lld bytes, %lld", (long long)status->st_size,
             (long long)(time + (unsigned long long)nanoseconds));
    return !strcmp(now, stamp);
}

/* Adler-32, as eight hexadecimal digits. 64 bits hold the sums of the largest file. */
static inline const char *clp_checksum(char digits[9], const char *text, size_t length)
{
    const unsigned char *at = (const unsigned char *)text, *end = at + length;
    uint64_t a = 1, b = 0;
    for (; end - at >= 4; at += 4) {
        b += 4 * (a + at[0]) + 3u * at[1] + 2u * at[2] + at[3];
        a += (unsigned)(at[0] + at[1] + at[2] + at[3]);
    }
    for (; at < end; b += a)
        a += *at++;
    snprintf(digits, 9, "%04x%04x", (unsigned)(b % 65521), (unsigned)(a % 65521));
    return digits;
}

/* ---- profile.flat ---------------------------------------------------------------------------- */

/* Turns %XX into bytes, in place, and gives the new length. */
static inline size_t clp_unescape(char *text, size_t length)
{
    char *to = (char *)memchr(text, '%', length), *end = text + length;
    for (char *from = to; to && from < end; to++) {
        int escape = *from == '%' && end - from >= 3;
        char code[3] = {from[escape], from[2 * escape], 0};
        *to = escape ? (char)strtoul(code, NULL, 16) : *from;
        from += escape ? 3 : 1;
    }
    length = to ? (size_t)(to - text) : length;
    text[length] = 0;
    return length;
}

static inline clp_line *clp_split(char *text, size_t length)
{
    char *end = text + length, *next;
    size_t count = 0;
    for (char *at = text; (at = (char *)memchr(at, '\n', (size_t)(end - at))); at++)
        count++;
    clp_line *lines = (clp_line *)calloc(count + 1, sizeof *lines), *line = lines;
    for (; lines && (next = (char *)memchr(text, '\n', (size_t)(end - text))); text = next + 1) {
        char *equals = (char *)memchr(text, '=', (size_t)(next - text));
        if (!equals)
            continue;
        clp_unescape(text, (size_t)(equals - text));
        line->key = line == lines || !strcmp(text, "section") ? NULL : text;
        line->length = clp_unescape(equals + 1, (size_t)(next - equals - 1));
        line++->value = equals + 1;
    }
    return lines;
}

static inline clp_line *clp_next(clp_line *line, const char *section)
{
    while ((++line)->value)
        if (!line->key && !strcmp(line->value, section))
            return line;
    return NULL;
}

#define CLP_EACH(section, lines, name) \
    for (clp_line *section = clp_next(lines, name); section; section = clp_next(section, name))

static inline const char *clp_companion(char *path, const char *profile)
{
    clp_join(path, profile, "", "");
    char *dot = strrchr(path, '.');
    if (dot && dot != clp_basename(path) && (!strcmp(dot, ".yaml") || !strcmp(dot, ".yml")))
        *dot = 0;
    return clp_join(path, path, ".flat", "");
}

/* The YAML file is the truth, so its companion counts only if the two were written together. */
static inline int clp_belongs_to(clp_line *head, const char *profile, const struct stat *status)
{
    if (clp_has_stamp(status, clp_get(head, "profile.stamp")))
        return 1;
    size_t length = 0;
    char *text = clp_read_all(profile, &length), sum[9];
    int same = text && clp_is(head, "profile.checksum", clp_checksum(sum, text, length));
    free(text);
    return same;
}

/* Each function that gives a text from here on gives NULL, or else says what is wrong. */
static inline const char *clp_load_once(clinfo_plus_device *d, const char *name)
{
    const char *start = "clinfo-plus.flat=1\nchecksum=";
    size_t length = 0, head = strlen(start) + 9;
    char profile[CLP_PATH], path[CLP_PATH], sum[9];
    struct stat status;
    if (!realpath(name, profile) || stat(profile, &status))
        return "there is no profile. See `clinfo-plus status`";
    if (!(d->text = clp_read_all(clp_companion(path, profile), &length)))
        return "the profile has no usable .flat file beside it. See `clinfo-plus status`";
    if (length < head || !clp_starts(d->text, start) ||
        memcmp(d->text + head - 9, clp_checksum(sum, d->text + head, length - head), 8) ||
        d->text[head - 1] != '\n')
        return "the profile's .flat file is damaged. See `clinfo-plus status`";
    if (!(d->lines = clp_split(d->text, length)))
        return "there is not enough memory";
    if (!clp_belongs_to(d->lines, profile, &status))
        return "the profile has changed since its .flat file was written. See `clinfo-plus status`";
    return NULL;
}

static inline void clp_forget(clinfo_plus_device *d)
{
    free(d->text);
    free(d->lines);
    d->text = NULL;
    d->lines = d->entry = NULL;
}

/* A writer renames the two files one after the other, and a reader can come between. */
static inline const char *clp_load(clinfo_plus_device *d, const char *name)
{
    const char *problem = clp_load_once(d, name);
    for (int retries = 2; problem && d->lines && retries; retries--) {
        clp_forget(d);
        poll(NULL, 0, 2);
        problem = clp_load_once(d, name);
    }
    return problem;
}

/* ---- Staleness: the judgement of clinfo_plus/host/staleness.py ------------------------------- */

static inline uint64_t clp_rotate(uint64_t word, int bits)
{
    return word >> bits | word << (64 - bits);
}

/* BLAKE2b (RFC 7693) with a digest of 8 bytes, for a message of one block. */
static inline const char *clp_digest(char digits[17], const char *message)
{
    static const uint64_t initial[8] = {
        0x6a09e667f3bcc908u, 0xbb67ae8584caa73bu, 0x3c6ef372fe94f82bu, 0xa54ff53a5f1d36f1u,
        0x510e527fade682d1u, 0x9b05688c2b3e6c1fu, 0x1f83d9abfb41bd6bu, 0x5be0cd19137e2179u};
    static const uint64_t orders[10] = { /* a word's index in each digit */
        0x0123456789abcdefu, 0xea489fd61c02b753u, 0xb8c052fdae367194u, 0x7931dcbe265a40f8u,
        0x905724afe1bc683du, 0x2c6a0b834d75fe19u, 0xc51fed4a0763928bu, 0xdb7ec13950f4862au,
        0x6fe9b308c2d714a5u, 0xa2847615fb9e3cd0u};
    static const int turns[4] = {32, 24, 16, 63};
    uint64_t words[16] = {0}, v[16];
    size_t length = clp_min(strlen(message), 128);
    for (size_t i = 0; i < length; i++)
        words[i / 8] |= (uint64_t)(unsigned char)message[i] << i % 8 * 8;
    for (int i = 0; i < 16; i++)
        v[i] = initial[i % 8];
    uint64_t first = v[0] ^= 0x01010008u;
    v[12] ^= length;
    v[14] = ~v[14];
    for (int step = 0; step < 12 * 16; step++) {
        int a = step / 2 % 4, slant = step / 8 % 2, half = step % 2;
        int b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, e = 12 + (a + 3 * slant) % 4;
        v[a] += v[b] + words[orders[step / 16 % 10] >> (60 - step % 16 * 4) & 15];
        v[e] = clp_rotate(v[e] ^ v[a], turns[2 * half]);
        v[c] += v[e];
        v[b] = clp_rotate(v[b] ^ v[c], turns[2 * half + 1]);
    }
    for (int i = 0; i < 8; i++)
        snprintf(digits + 2 * i, 3, "%02x", (unsigned)((first ^ v[0] ^ v[8]) >> 8 * i & 255));
    return digits;
}

static inline int clp_same_host(clp_line *machine, const struct utsname *system)
{
    char id[CLP_WORDS], message[CLP_PATH], digits[17];
    clp_join(message, "'clinfo-plus''", clp_attribute(id, "/etc", "machine-id"), "'");
    return clp_is(machine, "host", system->nodename) &&
           clp_is(machine, "identity", clp_digest(digits, message));
}

static inline int clp_same_processor(clp_line *machine, const struct utsname *system)
{
    char text[2 * CLP_PATH], model[CLP_PATH] = "", present[CLP_WORDS], *end, *colon;
    const char *gap = "";
    clp_read("/proc/cpuinfo", text, sizeof text);
    for (char *line = text; (end = strchr(line, '\n')); line = end + 1) {
        *end = 0;
        if (!(colon = strchr(line, ':')))
            break;
        *colon = 0;
        const char *name = clp_strip(line);
        if (!strcmp(name, "model name") || !strcmp(name, "CPU implementer") ||
            !strcmp(name, "CPU part") || !strcmp(name, "cpu") || !strcmp(name, "isa")) {
            clp_join(model, model, gap, clp_strip(colon + 1));
            gap = " ";
        }
    }
    clp_join(model, *model ? model : system->machine, ", CPUs ",
             clp_attribute(present, CLP_SYS, "devices/system/cpu/present"));
    return clp_is(machine, "processor", model);
}

/* Whether the section has this line, which is then marked as seen. */
static inline int clp_tick(clp_line *section, const char *prefix, const char *key, const char *value,
                           size_t length)
{
    clp_line *line = clp_find(section, prefix, key);
    return line && line->length == length && !memcmp(line->value, value, length) && ++line->seen;
}

static inline int clp_all_seen(const clp_line *section, const char *prefix)
{
    for (const clp_line *line = section + 1; line->key; line++)
        if (clp_starts(line->key, prefix) && !line->seen)
            return 0;
    return 1;
}

/* `text` holds the device's model. This adds its kernel driver, and compares. */
static inline int clp_same_card(clp_line *machine, const char *folder, char *text,
                                const struct utsname *system)
{
    char path[CLP_PATH], link[CLP_PATH], number[CLP_WORDS];
    ssize_t length = readlink(clp_join(path, folder, "/driver", ""), link, sizeof link - 1);
    if (length < 0) {
        clp_join(text, text, "unbound", "");
    } else {
        link[length] = 0;
        clp_join(path, CLP_SYS "/module/", clp_basename(link), "");
        const char *version = clp_attribute(number, path, "version");
        clp_join(text, text, clp_basename(link), " ");
        clp_join(text, text, *version ? version : system->release, "");
    }
    return clp_tick(machine, "hardware.", clp_basename(folder), text, strlen(text));
}

/* It looks at every card, so that the lines of all that are unchanged are marked as seen. */
static inline int clp_same_hardware(clp_line *machine, const struct utsname *system)
{
    char folder[CLP_PATH], text[CLP_PATH], word[CLP_WORDS];
    const struct dirent *item;
    int same = 1;
    DIR *list = opendir(CLP_SYS "/bus/pci/devices");
    while (list && (item = readdir(list))) {
        clp_join(folder, CLP_SYS "/bus/pci/devices/", item->d_name, "");
        const char *kind = *item->d_name == '.' ? "" : clp_attribute(word, folder, "class");
        if (!clp_starts(kind, "0x03") && !clp_starts(kind, "0x0b40") && !clp_starts(kind, "0x12"))
            continue;
        *text = 0;
        for (int i = 0; i < 2; i++) {
            const char *id = clp_attribute(word, folder, i ? "device" : "vendor");
            clp_join(text, text, id + clp_min(strlen(id), 2), i ? " " : ":");
        }
        same &= clp_same_card(machine, folder, text, system);
    }
    if (list)
        closedir(list);

    list = opendir(CLP_SYS "/class/drm");
    while (list && (item = readdir(list))) {
        clp_join(text, CLP_SYS "/class/drm/", item->d_name, "/device");
        if (!clp_starts(item->d_name, "renderD") || !realpath(text, folder))
            continue;
        const clp_line *known = clp_find(machine, "hardware.", clp_basename(folder));
        *text = 0;
        same &= (known && known->seen) || clp_same_card(machine, folder, text, system);
    }
    if (list)
        closedir(list);
    return same && clp_all_seen(machine, "hardware.");
}

static inline int clp_same_icd(clp_line *registry, const char *path)
{
    char text[4098];
    long length = clp_is_file(path) ? clp_read(path, text, sizeof text) : -1;
    if (length < 0)
        length = (long)strlen(strcpy(text, "(unreadable)"));
    return clp_tick(registry, "icd.", clp_basename(path), text, (size_t)length);
}

/* That this account may not look is no sign of a change. The same goes for libraries. */
static inline int clp_same_registry(clp_line *registry)
{
    const char *place = clp_get(registry, "place");
    const struct dirent *item;
    char path[CLP_PATH];
    DIR *list = opendir(place);
    if (!list && (errno == EACCES || errno == EPERM))
        return 1;
    int same = list || !clp_is_file(place) || clp_same_icd(registry, place);
    while (same && list && (item = readdir(list)))
        if (clp_ends(item->d_name, ".icd"))
            same = clp_same_icd(registry, clp_join(path, place, "/", item->d_name));
    if (list)
        closedir(list);
    return same && clp_all_seen(registry, "icd.");
}

/* Whether it is a file, and is not built for another processor. */
static inline int clp_is_loadable(const char *path)
{
    char theirs[21] = "", ours[21] = "";
    if (!clp_is_file(path))
        return 0;
    clp_read(path, theirs, sizeof theirs);
    clp_read("/proc/self/exe", ours, sizeof ours);
    return !clp_starts(theirs, "\177ELF") ||
           (!memcmp(theirs + 4, ours + 4, 2) && !memcmp(theirs + 18, ours + 18, 2));
}

/* Where the system would find a library by its bare name: in ld.so.cache, beside libc, or in the
   usual folders. */
static inline const char *clp_resolve(char *path, const char *name)
{
    size_t length = 0;
    char *cache = clp_read_all("/etc/ld.so.cache", &length);
    int found = 0;
    for (int pass = 0; pass < 2; pass++)
        for (size_t at = 0; !found && at < length; at += strlen(cache + at) + 1) {
            const char *last = clp_basename(cache + at);
            if (last == cache + at || strcmp(last, pass ? "libc.so.6" : name))
                continue;
            clp_join(path, cache + at, "", "");
            path[clp_basename(path) - path] = 0;
            found = clp_is_loadable(clp_join(path, path, name, ""));
        }
    free(cache);
    struct utsname system;
    uname(&system);
    if (!found)
        clp_join(path, clp_join(path, "/usr/lib/", system.machine, "-linux-gnu/"), name, "");
    found = found || clp_is_loadable(path) ||
            clp_is_loadable(clp_join(path, "/usr/lib64/", name, "")) ||
            clp_is_loadable(clp_join(path, "/usr/lib/", name, ""));
    return found ? path : "";
}

static inline int clp_same_libraries(clp_line *driver)
{
    for (clp_line *line = driver + 1; line->key; line++) {
        if (line->seen || !clp_starts(line->key, "file."))
            continue;
        const char *name = line->key + strlen("file.");
        char path[CLP_PATH];
        struct stat status;
        if (!stat(strchr(name, '/') ? name : clp_resolve(path, name), &status)
                ? !clp_has_stamp(&status, line->value)
                : (errno == ENOENT || errno == ENOTDIR) && strcmp(line->value, "absent"))
            return 0;
        line->seen = 1;
    }
    return 1;
}

/* Whether the .icd file that names a driver is as it was. */
static inline int clp_same_registration(clp_line *lines, clp_line *driver)
{
    const char *path = clp_get(driver, "registered_in");
    struct stat status;
    if (*path)
        return !clp_find(driver, "icd.", clp_basename(path)) || clp_same_icd(driver, path) ||
               (stat(path, &status) && (errno == EACCES || errno == EPERM));
    /* If the companion does not say, any file may be the one. */
    CLP_EACH(registry, lines, "registry")
        if (!clp_same_registry(registry))
            return 0;
    return 1;
}

/* How a profile's machine compares with this one. */
typedef struct {
    clp_line *machine;
    int foreign, same_processor, same_hardware;
} clp_verdict;

static inline clp_verdict clp_judge(clp_line *lines)
{
    clp_verdict verdict = {clp_next(lines, "machine"), 1, 0, 0};
    struct utsname system;
    if (verdict.machine && !uname(&system) && clp_same_host(verdict.machine, &system)) {
        verdict.foreign = 0;
        verdict.same_processor = clp_same_processor(verdict.machine, &system);
        verdict.same_hardware = clp_same_hardware(verdict.machine, &system);
    }
    return verdict;
}

/* Only a device's own card and driver count. With no `verdict`, only the driver's libraries do. */
static inline const char *clp_staleness(clp_line *lines, clp_line *entry, const clp_verdict *verdict)
{
    if (verdict && verdict->foreign)
        return "the profile is stale: it was made on another machine";
    if (verdict && clp_is(entry, "type", "cpu")) {
        if (!verdict->same_processor)
            return "the profile is stale: the processor has changed";
    } else if (verdict) {
        const clp_line *card = clp_find(verdict->machine, "hardware.", clp_get(entry, "pci_address"));
        if (card ? !card->seen : !verdict->same_hardware)
            return "the profile is stale: a device or its kernel driver has changed";
    }
    CLP_EACH(driver, lines, "driver") {
        if (!clp_is(driver, "library", clp_get(entry, "driver")))
            continue;
        if (verdict && !clp_same_registration(lines, driver))
            return "the profile is stale: the driver's registration has changed";
        if (!clp_same_libraries(driver))
            return "the profile is stale: a driver's library has changed";
    }
    return clp_is(entry, "stale", "true") ? "the profile is stale: the device has changed" : NULL;
}

/* Whether anything has changed, so that a device which is not in the profile may be new. */
static inline int clp_is_outdated(clp_line *lines, const clp_verdict *verdict)
{
    int same = verdict->same_processor && verdict->same_hardware;
    CLP_EACH(registry, lines, "registry")
        same = same && clp_same_registry(registry);
    CLP_EACH(driver, lines, "driver")
        same = same && (!clp_find(driver, "", "library") || clp_same_libraries(driver));
    return !same;
}

/* ---- Where the user's profile is ------------------------------------------------------------- */

/* A set-user-ID program must not take build options from a file that its caller chose. */
static inline const char *clp_variable(const char *name)
{
    return getuid() == geteuid() && getgid() == getegid() ? getenv(name) : NULL;
}

static inline char *clp_in_home(char *path, const char *rest)
{
    struct passwd account, *found = NULL;
    char room[CLP_PATH];
    const char *home = clp_variable("HOME");
    if (!home && !getpwuid_r(geteuid(), &account, room, sizeof room, &found) && found)
        home = found->pw_dir;
    return clp_join(path, home ? home : "", home ? rest : "", "");
}

static inline const char *clp_user_profile(char *path)
{
    const char *state = clp_variable("XDG_STATE_HOME");
    struct utsname system;
    if (state && *state == '/')
        clp_join(path, state, "", "");
    else
        clp_in_home(path, "/.local/state");
    if (*path != '/' || uname(&system))
        return "";
    clp_join(path, path, "/clinfo-plus/", system.nodename);
    return clp_join(path, path, "/profile.yaml", "");
}

/* ---- Which device: the match of clinfo_plus/api/live.py -------------------------------------- */

typedef struct {
    cl_platform_id platform;
    const char *type;
    char name[CLP_WORDS], platform_name[CLP_WORDS], version[CLP_WORDS], uuid[40], address[256];
} clp_identity;

/* A text of the device's, or of the platform's if that is given. The caller frees it. */
static inline char *clp_ask(cl_device_id device, cl_platform_id platform, cl_uint query)
{
    size_t size = 0;
    if ((platform ? clGetPlatformInfo(platform, query, 0, NULL, &size)
                  : clGetDeviceInfo(device, query, 0, NULL, &size)) || size > 1 << 16)
        return NULL;
    char *text = (char *)calloc(size + 1, 1);
    if (text && (platform ? clGetPlatformInfo(platform, query, size, text, NULL)
                          : clGetDeviceInfo(device, query, size, text, NULL)))
        *text = 0;
    return text;
}

static inline void clp_keep(char *words, char *answer)
{
    const char *text = answer ? clp_strip(answer) : "";
    size_t length = clp_min(strlen(text), CLP_WORDS - 1);
    memcpy(words, text, length);
    words[length] = 0;
    free(answer);
}

/* The whole address, for a query that leaves out the PCI domain, if only one domain has it. */
static inline void clp_in_any_domain(clp_identity *live, unsigned bus, unsigned slot, unsigned part)
{
    char end[32];
    const struct dirent *item;
    int count = 0;
    snprintf(end, sizeof end, ":%02x:%02x.%x", bus, slot, part);
    DIR *list = bus || slot || part ? opendir(CLP_SYS "/bus/pci/devices") : NULL;
    while (list && (item = readdir(list)))
        if (clp_ends(item->d_name, end))
            snprintf(live->address, sizeof live->address, "%s", count++ ? "" : item->d_name);
    if (list)
        closedir(list);
}

static inline void clp_address(cl_device_id device, const char *extensions, clp_identity *live)
{
    enum { KHR = 0x410F, NV_BUS = 0x4008, NV_SLOT = 0x4009, NV_DOMAIN = 0x400A, AMD = 0x4037 };
    cl_uint at[4] = {0}, slot = 0; /* domain, bus, slot and function */
    struct {
        cl_uint type;
        unsigned char unused[17], at[3];
    } topology;
    int known = clp_offers(extensions, "cl_khr_pci_bus_info") &&
                !clGetDeviceInfo(device, KHR, sizeof at, at, NULL);
    if (!known && clp_offers(extensions, "cl_nv_device_attribute_query") &&
        !clGetDeviceInfo(device, NV_BUS, sizeof *at, at + 1, NULL) &&
        !clGetDeviceInfo(device, NV_SLOT, sizeof slot, &slot, NULL)) {
        at[2] = slot >> 3;
        at[3] = slot & 7;
        if (!(known = !clGetDeviceInfo(device, NV_DOMAIN, sizeof *at, at, NULL)))
            clp_in_any_domain(live, at[1], at[2], at[3]);
    } else if (!known && clp_offers(extensions, "cl_amd_device_attribute_query") &&
               !clGetDeviceInfo(device, AMD, sizeof topology, &topology, NULL) &&
               topology.type == 1) {
        clp_in_any_domain(live, topology.at[0], topology.at[1], topology.at[2]);
    }
    if (known && (at[0] || at[1] || at[2] || at[3]))
        snprintf(live->address, sizeof live->address, "%04x:%02x:%02x.%x", at[0], at[1], at[2],
                 at[3]);
}

static inline void clp_identify(cl_device_id device, clp_identity *live)
{
    enum { UUID = 0x106A };
    cl_device_type type = 0;
    unsigned char uuid[16] = {0}, zeros[16] = {0};
    memset(live, 0, sizeof *live);
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof live->platform, &live->platform, NULL);
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    live->type = type & CL_DEVICE_TYPE_CPU           ? "cpu"
                 : type & CL_DEVICE_TYPE_GPU         ? "gpu"
                 : type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator"
                                                     : "custom";
    clp_keep(live->name, clp_ask(device, NULL, CL_DEVICE_NAME));
    if (!*live->name)
        strcpy(live->name, "unnamed");
    clp_keep(live->version, clp_ask(device, NULL, CL_DRIVER_VERSION));
    if (live->platform)
        clp_keep(live->platform_name, clp_ask(NULL, live->platform, CL_PLATFORM_NAME));

    char *extensions = clp_ask(device, NULL, CL_DEVICE_EXTENSIONS), *end = live->uuid;
    if (clp_offers(extensions, "cl_khr_device_uuid") &&
        !clGetDeviceInfo(device, UUID, sizeof uuid, uuid, NULL) && memcmp(uuid, zeros, sizeof uuid))
        for (int i = 0; i < 16; i++)
            end += snprintf(end, 4, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
    clp_address(device, extensions, live);
    free(extensions);
}

/* The profile has the first 256 characters of a driver's text, with U+FFFD for any bad bytes. */
static inline int clp_says(clp_line *entry, const char *key, const char *live)
{
    const unsigned char *a = (const unsigned char *)clp_get(entry, key);
    const unsigned char *b = (const unsigned char *)live;
    int only_ascii = strstr((const char *)a, "\xef\xbf\xbd") != NULL, characters = 0;
    for (;; a++, b++) {
        for (; only_ascii && *a > 127; a++)
            characters += *a >= 0xc0;
        while (only_ascii && *b > 127)
            b++;
        if (!*a || *a != *b)
            return !*a && (!*b || characters >= 256);
        characters += (*a & 0xc0) != 0x80;
    }
}

static inline int clp_is_kin(clp_line *entry, const clp_identity *live)
{
    return clp_says(entry, "platform", live->platform_name) && clp_is(entry, "type", live->type) &&
           (!(*live->uuid || *live->address) ||
            (clp_is(entry, "uuid", live->uuid) && clp_is(entry, "pci_address", live->address)));
}

static inline int clp_is_twin(clp_line *entry, const clp_identity *live)
{
    return clp_is_kin(entry, live) && clp_says(entry, "name", live->name);
}

/* The device's place among its twins, or -1 unless the driver shows `twins` of them. */
static inline int clp_rank(cl_device_id device, const clp_identity *live, int twins)
{
    cl_device_id peers[256];
    cl_uint count = 0;
    clp_identity peer;
    int alike = 0, rank = -1;
    if (clGetDeviceIDs(live->platform, CL_DEVICE_TYPE_ALL, 256, peers, &count))
        return -1;
    for (cl_uint i = 0; i < count && i < 256; i++) {
        clp_identify(peers[i], &peer);
        if (peers[i] == device)
            rank = alike;
        alike += !strcmp(peer.name, live->name) && !strcmp(peer.uuid, live->uuid) &&
                 !strcmp(peer.address, live->address);
    }
    return alike == twins ? rank : -1;
}

/* The twin under that driver that has `rank` others before it in the driver's list. */
static inline clp_line *clp_twin(clp_line *lines, const char *kind, const char *library,
                                 const clp_identity *live, int rank)
{
    clp_line *chosen = NULL;
    for (int taken = 0; taken <= rank; taken++) {
        long least = LONG_MAX;
        chosen = NULL;
        CLP_EACH(entry, lines, kind) {
            long position = strtol(clp_get(entry, "position"), NULL, 10);
            if (!entry->seen && position < least && clp_is(entry, "driver", library) &&
                clp_is_twin(entry, live)) {
                chosen = entry;
                least = position;
            }
        }
        if (chosen)
            chosen->seen = 1;
    }
    return chosen;
}

static inline const char *clp_change(clp_line *lines, clp_line *entry, const clp_identity *live,
                                     const clp_verdict *verdict)
{
    const char *stale = clp_staleness(lines, entry, verdict);
    if (!stale && !clp_says(entry, "driver_version", live->version))
        return "the profile is stale: the driver has changed";
    return stale;
}

/* Sets the entry if the profile has the device. If the result is a text even so, it is stale. */
static inline const char *clp_match(clinfo_plus_device *d, cl_device_id device,
                                    const clp_identity *live, const clp_verdict *verdict)
{
    /* A user's companion also has the two profiles merged, for the header of release 1.1.0. */
    const char *kind = clp_next(d->lines, "own profile") ? "own device" : "device";
    const char *stale = NULL, *library = NULL;
    int twins = 0;
    CLP_EACH(entry, d->lines, kind)
        twins += clp_is_twin(entry, live);
    /* Drivers rename their devices from one version to the next. Another copy of the driver, as in
       a venv, may have changed without this one. */
    CLP_EACH(entry, d->lines, kind) {
        if (library || !(twins ? clp_is_twin(entry, live) : clp_is_kin(entry, live)))
            continue;
        const char *change = clp_change(d->lines, entry, live, verdict);
        if (change && !stale) {
            stale = change;
            d->entry = entry;
        }
        library = twins && !change ? clp_get(entry, "driver") : NULL;
    }
    if (!library && !stale && verdict && clp_is_outdated(d->lines, verdict))
        return "the profile is stale: the drivers or the hardware have changed";
    if (!library)
        return stale ? stale : "the device is not in the profile. See `clinfo-plus status`";
    twins = 0;
    CLP_EACH(entry, d->lines, kind)
        twins += clp_is(entry, "driver", library) && clp_is_twin(entry, live);
    d->entry = clp_twin(d->lines, kind, library, live, twins > 1 ? clp_rank(device, live, twins) : 0);
    if (!d->entry)
        return "the device is not in the profile under an address, and not all its twins are in view";
    return clp_staleness(d->lines, d->entry, verdict);
}

/* ---- Which profile: the choice of clinfo_plus/host/locate.py and profile/layers.py ----------- */

/* Whether the user's entry takes the place of the system's, where both cannot be used. */
static inline int clp_prevails(clp_line *own, int own_is_stale, clp_line *system, int is_stale)
{
    int valid = clp_is(system, "status", "valid"), own_is_valid = clp_is(own, "status", "valid");
    if (*clp_fact(system, "failing") && (is_stale || !valid))
        return 0;
    int untried = *clp_fact(system, "retry");
    int theirs = valid ? 3 : clp_is(system, "status", "invalid") ? 6 : untried ? 1 : 4;
    int decides = clp_is(own, "status", "invalid") || (!own_is_valid && *clp_fact(own, "failing")) ||
                  clp_offers(clp_fact(own, "own_settings"), "skip");
    return (own_is_stale ? 0 : decides ? 5 : own_is_valid ? 2 : 1) > (is_stale ? 0 : theirs);
}

/* Whether the user's entry was made before the system's overrides or skip last changed. */
static inline int clp_lags(clp_line *own, clp_line *machine)
{
    int skipped = *clp_fact(own, "skipped") && !clp_offers(clp_fact(own, "own_settings"), "skip");
    return (clp_is(own, "status", "valid") || skipped) &&
           !clp_is(machine, "settings", clp_fact(own, "system_settings"));
}

/* Whether an option defines this key: simd.group_size is -DCLINFO_PLUS_SIMD_GROUP_SIZE=. */
static inline int clp_defines(const char *option, const char *key)
{
    if (!clp_starts(option, "-DCLINFO_PLUS_"))
        return !strcmp(key, "primitives.options");
    for (option += strlen("-DCLINFO_PLUS_"); *key; key++, option++)
        if (*option != (*key == '.' ? '_' : *key >= 'a' && *key <= 'z' ? *key - 'a' + 'A' : *key))
            return 0;
    return *option == '=';
}

/* Adds a word to a list that ends at `end`, and gives the new end. */
static inline char *clp_append(const char *words, char *end, const char *word, size_t length)
{
    if (end != words)
        *end++ = ' ';
    return (char *)memcpy(end, word, length) + length;
}

/* Each key's options come from the entry that its value comes from. */
static inline const char *clp_merge_options(clinfo_plus_device *d)
{
    clp_line *entries[2] = {d->entry, d->own->entry};
    const char *options[2] = {clp_get(entries[0], "build_options"),
                              clp_get(entries[1], "build_options")};
    char *end = d->options = (char *)calloc(strlen(options[0]) + strlen(options[1]) + 3, 1);
    if (!end)
        return "there is not enough memory";
    for (int side = 0; side < 2; side++) {
        int wanted = 0;
        for (const char *at = options[side]; *at; at += strspn(at, " ")) {
            size_t length = strcspn(at, " ");
            /* An option that defines no key is the flag for the choice before it. */
            clp_line *line = entries[side] + 1;
            while (line->key && !clp_defines(at, line->key))
                line++;
            wanted = line->key ? clp_source(d, line->key) == entries[side] : wanted;
            if (wanted && length)
                end = clp_append(d->options, end, at, length);
            at += length;
        }
    }
    return NULL;
}

/* Whether one of the stable options is in the minimal set of clinfo_plus/profile/macros.py. */
static inline int clp_is_minimal(const char *option)
{
    static const char *const starts[] = {
        "SIMD_GROUP_SIZE=", "LOCAL_MEMORY_BANKS=", "LOCAL_MEMORY_BANK_BYTES=",
        "LOCAL_MEMORY_PADDING_", "FP64_", "ATOMICS_INT64=", "PRIMITIVES_"};
    if (!clp_starts(option, "-DCLINFO_PLUS_"))
        return 0;
    option += strlen("-DCLINFO_PLUS_");
    if (clp_starts(option + strcspn(option, "= "), "={"))
        return clp_starts(option, "PRIMITIVES_OPTIONS=");
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (clp_starts(option, starts[i]))
            return 1;
    return 0;
}

static inline const char *clp_select_minimal(clinfo_plus_device *d)
{
    const char *at = clinfo_plus_build_options(d);
    char *end = d->minimal = (char *)calloc(strlen(at) + 2, 1);
    for (size_t length; end && (length = strcspn(at += strspn(at, " "), " ")); at += length)
        if (clp_is_minimal(at))
            end = clp_append(d->minimal, end, at, length);
    return end ? NULL : "there is not enough memory";
}

/* The user's profile, in d->own, takes the place of the system's. */
static inline void clp_promote(clinfo_plus_device *d)
{
    clp_forget(d);
    d->text = d->own->text;
    d->lines = d->own->lines;
    d->entry = d->own->entry;
    memset(d->own, 0, sizeof *d->own);
}

/* Leaves the device's entry in `d`, and one in d->own only if that adds to it. */
static inline const char *clp_locate(clinfo_plus_device *d, cl_device_id device)
{
    char path[CLP_PATH];
    clp_identity live;
    const char *named = clp_variable("CLINFO_PLUS_PROFILE"), *problem;
    clp_identify(device, &live);
    if (named && *named) {
        problem = clp_load(d, clp_starts(named, "~/") ? clp_in_home(path, named + 1) : named);
        return problem ? problem : clp_match(d, device, &live, NULL);
    }
    const char *own = clp_user_profile(path);
    const char *unusable = clp_load(d, CLP_SYSTEM_PROFILE);
    if (unusable) {
        clp_forget(d);
        if ((problem = clp_load(d, own)))
            return access(CLP_SYSTEM_PROFILE, F_OK) ? problem : unusable;
    }
    clp_verdict theirs = clp_judge(d->lines), mine = {NULL, 1, 0, 0};
    if (!unusable && !clp_load(d->own, own))
        mine = clp_judge(d->own->lines);
    problem = clp_match(d, device, &live, &theirs);
    if (mine.foreign)
        return problem;
    const char *own_problem = clp_match(d->own, device, &live, &mine);
    clp_line *entry = theirs.foreign ? NULL : d->entry, *addition = d->own->entry;
    if (entry && addition && !problem && !own_problem && clp_is(entry, "status", "valid") &&
        clp_is(addition, "status", "valid"))
        return clp_merge_options(d);
    if (entry && !(addition && clp_prevails(addition, !!own_problem, entry, !!problem)))
        return problem;
    /* Where neither has the device, a change that one of them knows of is no change. */
    if (!addition && !theirs.foreign && !clp_starts(problem, "the profile is stale"))
        return problem;
    if (addition && !own_problem && !theirs.foreign && clp_lags(addition, theirs.machine))
        own_problem = "the profile is stale: the system's overrides or skip have changed";
    clp_promote(d);
    return own_problem;
}

static inline clinfo_plus_device *clinfo_plus_open(cl_device_id device, const char **why)
{
    clinfo_plus_device *d = (clinfo_plus_device *)calloc(1, sizeof *d);
    const char *problem = device ? "there is not enough memory" : "no device was given";
    if (device && d && (d->own = (clinfo_plus_device *)calloc(1, sizeof *d)))
        problem = clp_locate(d, clp_whole(device));
    if (!problem && !clp_is(d->entry, "status", "valid"))
        problem = "the device is not valid. See `clinfo-plus status`";
    if (!problem)
        problem = clp_select_minimal(d);
    if (why)
        *why = problem;
    if (problem) {
        clinfo_plus_close(d);
        return NULL;
    }
    d->device = device;
    if (!d->options) {
        clinfo_plus_close(d->own);
        d->own = NULL;
    }
    return d;
}

#endif /* __linux__ */
#endif
