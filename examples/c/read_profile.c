/* Read the profile with libyaml, find our device in it, and build a kernel with its values.

   cc read_profile.c -lyaml -lOpenCL && ./a.out [PROFILE] */

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

static yaml_document_t profile;

static void require(int condition, const char *otherwise)
{
    if (!condition) {
        fprintf(stderr, "%s\n", otherwise);
        exit(1);
    }
}

static yaml_node_t *child(yaml_node_t *mapping, const char *key)
{
    if (!mapping || mapping->type != YAML_MAPPING_NODE)
        return NULL;
    for (yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++)
        if (!strcmp((char *)yaml_document_get_node(&profile, pair->key)->data.scalar.value, key))
            return yaml_document_get_node(&profile, pair->value);
    return NULL;
}

static const char *text(yaml_node_t *mapping, const char *key)
{
    yaml_node_t *node = child(mapping, key);
    return node && node->type == YAML_SCALAR_NODE ? (char *)node->data.scalar.value : "";
}

/* The profile has a driver's texts without the spaces that some pad them with. */
static int says(cl_device_id device, cl_device_info query, const char *wanted)
{
    char answer[1024] = "", *start = answer;
    clGetDeviceInfo(device, query, sizeof answer - 1, answer, NULL);
    start += strspn(answer, " ");
    size_t length = strlen(wanted);
    return !strncmp(start, wanted, length) && !start[length + strspn(start + length, " ")];
}

/* Like devices have like values, so the first valid one will do. */
static yaml_node_t *entry_for(cl_device_id device)
{
    yaml_node_t *devices = child(yaml_document_get_root_node(&profile), "devices");
    require(devices && devices->type == YAML_SEQUENCE_NODE, "This is not a profile.");
    for (yaml_node_item_t *item = devices->data.sequence.items.start;
         item < devices->data.sequence.items.top; item++) {
        yaml_node_t *entry = yaml_document_get_node(&profile, *item);
        if (says(device, CL_DEVICE_NAME, text(entry, "name")) &&
            says(device, CL_DRIVER_VERSION, text(entry, "driver_version")) &&
            !strcmp(text(entry, "status"), "valid") && !child(child(entry, "probe"), "stale"))
            return entry;
    }
    return NULL;
}

int main(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : "/var/lib/clinfo-plus/profile.yaml";
    FILE *file = fopen(path, "rb");
    if (!file)
        perror(path);
    require(file != NULL, "Install the daemon, or name the file that `clinfo-plus status` gives.");
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_file(&parser, file);
    require(yaml_parser_load(&parser, &profile), "The profile is damaged.");

    cl_platform_id platforms[16];
    cl_device_id device;
    cl_uint count = 0;
    yaml_node_t *entry = NULL;
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint n = 0; n < count && n < 16 && !entry; n++)
        if (clGetDeviceIDs(platforms[n], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
            entry = entry_for(device);
    require(entry != NULL, "The profile has no valid entry for a device here.");

    /* null reads as 0. */
    int width = atoi(text(child(entry, "simd"), "group_size"));
    require(width > 0, "The device's SIMD width is unknown.");
    char options[32];
    snprintf(options, sizeof options, "-DWIDTH=%d", width);

    const char *source = "kernel void report(global int *out) { *out = WIDTH; }";
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(!clBuildProgram(program, 1, &device, options, NULL, NULL), "The build failed.");
    cl_kernel kernel = clCreateKernel(program, "report", NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof(cl_int), NULL, NULL);
    cl_int built_with = 0;
    size_t one = 1;
    clSetKernelArg(kernel, 0, sizeof out, &out);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
    require(!clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof built_with, &built_with, 0, NULL,
                                 NULL), "The kernel failed.");
    printf("%s: the kernel was built for a width of %d\n", text(entry, "id"), built_with);
    return 0;
}
