#include "support/temporaries.h"

#include "base/util.h"

#include <glib.h>
#include <signal.h>
#include <unistd.h>

static const int FATAL_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGABRT};

/* Newest first, so that a folder comes after what is in it. A signal handler reads it. */
static struct temporary {
    const char *path;
    struct temporary *_Atomic older;
} *_Atomic temporaries;

static void remove_temporaries(void)
{
    for (const struct temporary *item = temporaries; item; item = item->older) {
        if (unlink(item->path) != 0)
            rmdir(item->path);
    }
}

static void remove_temporaries_and_die(int signal_number)
{
    remove_temporaries();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void arrange_clean_up(void)
{
    static bool is_arranged;
    if (is_arranged)
        return;
    is_arranged = true;
    atexit(remove_temporaries);
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++) {
        /* Under nohup, a hang-up must stay ignored. */
        if (signal(FATAL_SIGNALS[i], remove_temporaries_and_die) == SIG_IGN)
            signal(FATAL_SIGNALS[i], SIG_IGN);
    }
}

void add_temporary(const char *path)
{
    arrange_clean_up();
    struct temporary *item = g_new(struct temporary, 1);
    *item = (struct temporary){path, temporaries};
    temporaries = item;
}

void forget_temporary(const char *path)
{
    struct temporary *_Atomic *link = &temporaries;
    while ((*link)->path != path)
        link = &(*link)->older;
    struct temporary *item = *link;
    *link = item->older;
    g_free(item);
}
