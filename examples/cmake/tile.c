#include <stdio.h>

#include "device.h"

/* A value that is unknown or absent is not defined. */
#ifdef CLINFO_PLUS_LOCAL_MEMORY_BANKS
#define PITCH (CLINFO_PLUS_LOCAL_MEMORY_BANKS + 1)
#else
#define PITCH 32
#endif

int main(void)
{
    printf("%s: rows of %d elements of %zu bytes\n", CLINFO_PLUS_NAME, PITCH, sizeof(REAL));
    return 0;
}
