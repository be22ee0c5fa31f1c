/* A driver that offers no platform, and does as HOW says when it is loaded. */

#include "mischief.h"

__attribute__((constructor)) static void load(void)
{
    /* A rival works alone, and crashes beside another, as two copies of LLVM can. */
    if (!strncmp(HOW, "rival", 5)) {
        if (getenv("RIVAL") && strcmp(getenv("RIVAL"), HOW))
            misbehave("crash");
        setenv("RIVAL", HOW, 1);
    }
    if (!strcmp(HOW, "refuse"))
        printf("FATAL: Unknown device\n");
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
