/* A driver that offers no platform, and does as HOW says when it is loaded. */

#include "mischief.h"

__attribute__((constructor)) static void load(void)
{
    misbehave(HOW);
}

void *clGetExtensionFunctionAddress(const char *name)
{
    (void)name;
    return NULL;
}
