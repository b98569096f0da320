#include "http/library.h"

#include "support/message.h"

#include <dlfcn.h>

struct microhttpd mhd;

static void *found(void *address)
{
    if (!address)
        fail("cannot start a server: %s\nInstall libmicrohttpd.", dlerror());
    return address;
}

void load_microhttpd(void)
{
    void *library = found(dlopen("libmicrohttpd.so.12", RTLD_NOW));
#define LOAD(name) mhd.name = (typeof(mhd.name))found(dlsym(library, "MHD_" #name));
    MICROHTTPD_FUNCTIONS(LOAD)
#undef LOAD
}
