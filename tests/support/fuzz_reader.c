/* Feed clinfo_plus.h damaged copies of a real companion: fuzz_reader FLAT KEY VALUE SEED ROUNDS.

   KEY has VALUE in that companion and in no other. The file is put back at the end.

   Build it with the sanitizers. Most copies get a right checksum again, so that they reach the
   parser. Link it with stub_driver.c. */

#define CLP_SYS "sys"
#define CLP_SYSTEM_PROFILE "var/profile.yaml"
#include <assert.h>
#include <clinfo_plus.h>

static const char *pieces[] = {
    "\n", "=", "%", "%0", "%00", "%zz", " ", "/", "0", "-1", "0 0 0", "1e+999", "1e-", ".", "true",
    "18446744073709551616", "9223372036854775807", "\xef\xbf\xbd", "\nsection=device\n",
    "\nsection=machine\n", "\nsection=driver\nfile.libc.so.6=absent\n", "\nsection=registry\n",
    "\nposition=9223372036854775807\n", "\ntype=cpu\n", "\nhardware.=\n", "\nfile.=\n",
    "\nsection=own device\n", "\nlayer.resting_on.=\n", "\nlayer.overridden= \n", "-DCLINFO_PLUS_"};
static const char *keys[] = {
    "simd.group_size", "launch.max_group_size", "launch.best_shape", "reported.max_group_sides",
    "reported.compute_units", "memory.copy_gbps", "position", "place", "name", "driver",
    "build_options", "layer.overridden", "layer.absent", "registered_in"};
#define ANY(list) list[(size_t)rand() % (sizeof list / sizeof *list)]

static size_t mutate(char *text, size_t length)
{
    static char piece[6000];
    size_t at = (size_t)rand() % (rand() % 2 ? length + 1 : clp_min(length, 1500) + 1), cut = 0;
    char *key = strstr(text + at, ANY(keys));
    strcpy(piece, ANY(pieces));
    switch (rand() % 6) {
    case 0: return at;
    case 1: cut = clp_min((size_t)rand() % 200, length - at); break;
    case 2: text[at] = (char)rand(); return length;
    case 3: memset(piece, ANY(pieces)[0], sizeof piece - 1); /* falls through */
    default:
        if (key && strchr(key, '=')) {
            at = (size_t)(strchr(key, '=') + 1 - text);
            cut = strcspn(text + at, "\n");
        }
    }
    memmove(text + at + strlen(piece), text + at + cut, length - at - cut);
    memcpy(text + at, piece, strlen(piece));
    return length - cut + strlen(piece);
}

static void use(const clinfo_plus_device *d)
{
    size_t items[3], global[3], local[3];
    cl_uint dimensions = 1 + (cl_uint)rand() % 3;
    for (int i = 0; i < 3; i++)
        items[i] = 1 + ((size_t)rand() << 31 >> rand() % 62);
    assert(clinfo_plus_launch_sizes(d, NULL, dimensions, items, global, local) == CL_SUCCESS);
    for (cl_uint i = 0; i < dimensions; i++)
        assert(global[i] >= items[i] && global[i] % local[i] == 0);
    assert(clinfo_plus_integer(d, ANY(keys), 0) >= 0 && clinfo_plus_number(d, ANY(keys), 0) >= 0);
    assert(strlen(clinfo_plus_build_options(d)) < CLP_LARGEST_FILE);
}

static void rewrite(const char *path, const char *text, size_t length)
{
    FILE *file = fopen(path, "r+b");
    assert(fwrite(text, 1, length, file) == length && !ftruncate(fileno(file), (off_t)length));
    fclose(file);
}

int main(int argc, char **argv)
{
    size_t size = 0, head = strlen("clinfo-plus.flat=1\nchecksum=12345678\n");
    char *original = clp_read_all(argv[1], &size), *text = malloc(size + 65536), sum[9];
    long opened = 0, servings = 0;
    srand((unsigned)atoi(argv[4]));
    for (long round = atol(argv[5]); round > 0; round--) {
        size_t length = size;
        memcpy(text, original, size + 1);
        for (int changes = 1 + rand() % 4; changes; changes--)
            text[length = mutate(text, length)] = 0;
        int resealed = length >= head && rand() % 8;
        if (resealed)
            memcpy(text + head - 9, clp_checksum(sum, text + head, length - head), 8);
        rewrite(argv[1], text, length);

        if (rand() % 2)
            setenv("CLINFO_PLUS_PROFILE", CLP_SYSTEM_PROFILE, 1);
        else
            unsetenv("CLINFO_PLUS_PROFILE");
        clinfo_plus_device *d = clinfo_plus_open((cl_device_id)(1l + rand() % 2), NULL);
        /* The other companion may still serve, so only the value shows which was read. */
        int served = clinfo_plus_integer(d, argv[2], 0) == atol(argv[3]);
        assert(!served || resealed || (length == size && !memcmp(text, original, size)));
        opened += d != NULL;
        servings += served;
        use(d);
        clinfo_plus_close(d);
    }
    rewrite(argv[1], original, size);
    printf("%ld %ld\n", opened, servings);
    free(original);
    free(text);
    return 0;
}
