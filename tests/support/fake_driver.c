/* A driver that offers no platform, and does as HOW says when it is loaded. */

#include "mischief.h"

__attribute__((constructor)) static void load(void)
{
    misbehave(HOW);
}

static int no_platforms(unsigned room, void *platforms, unsigned *count)
{
    (void)room, (void)platforms;
    *count = 0;
    return -1001;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    int offered = strcmp(HOW, "incomplete") && !strcmp(name, "clIcdGetPlatformIDsKHR");
    return offered ? no_platforms : NULL;
}
