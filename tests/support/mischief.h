/* The ways in which a driver goes wrong, for the layer and the fake driver. */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void misbehave(const char *how)
{
    /* Twice, since LLVM's handler returns from the first, as if to the faulting instruction. */
    for (int time = 0; time < 2 && !strcmp(how, "crash"); time++)
        raise(SIGSEGV);
    if (!strcmp(how, "exit"))
        exit(0);
    if (!strcmp(how, "chatter"))
        for (int line = 0; line < 100000; line++)
            printf("[\"Outcome\", {}] \033[2J\xff\n");
    while (!strcmp(how, "flood"))
        printf("%1000s\n", "flood");
    /* A process in a session of its own, which outlives its parent and holds its pipes. */
    if (!strcmp(how, "orphan") && fork() == 0) {
        setsid();
        if (fork() == 0)
            misbehave("hang");
        _exit(0);
    }
    if (!strcmp(how, "hang")) {
        signal(SIGTERM, SIG_IGN);
        signal(SIGINT, SIG_IGN);
        for (;;)
            pause();
    }
}
