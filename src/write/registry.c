#include "write/registry.h"

#include "base/util.h"
#include "write/buffers.h"
#include "write/failure.h"
#include "write/identity.h"

enum cap_state : uint8_t { CAP_ABSENT, CAP_ENABLED, CAP_DISABLED };

struct capset {
    struct capset *next; /* in the order of their creation */
    uint32_t id;
    enum evl_capset_type type;
    bool takes_every_cap;
    bool has_cap[UINT16_MAX + 1];
};

static enum cap_state cap_states[UINT16_MAX + 1];
static uint16_t cap_limit;
static struct capset *capsets;
static struct evl_identity identity;
static bool is_announced;

#define REFUSE(...) evl_fail(evl_new_error(), EVL_ERROR_USAGE, __VA_ARGS__)

static enum evl_status refuse_cap(uint16_t cap)
{
    return REFUSE("there is no cap %u; call evl_cap_add() first", cap);
}

static enum evl_status refuse_capset(uint32_t id)
{
    return REFUSE("there is no capset %u; call evl_capset_create() first", id);
}

/* The pointer to the capset with this id, or else the null at the end of the list. */
static struct capset **link_to(uint32_t id)
{
    struct capset **link = &capsets;
    while (*link && (*link)->id != id)
        link = &(*link)->next;
    return link;
}

static void set_member(struct capset *capset, uint16_t cap, bool is_member)
{
    if (capset->has_cap[cap] == is_member)
        return;
    capset->has_cap[cap] = is_member;
    if (is_member)
        evl_post_capset_assign_cap(capset->id, cap);
    else
        evl_post_capset_remove_cap(capset->id, cap);
}

enum evl_status evl_registry_set_member(uint32_t id, uint16_t cap, bool is_member)
{
    struct capset *capset = *link_to(id);
    if (!capset)
        return refuse_capset(id);
    if (cap_states[cap] == CAP_ABSENT)
        return refuse_cap(cap);
    set_member(capset, cap, is_member);
    return EVL_OK;
}

enum evl_status evl_registry_add_cap(uint16_t cap)
{
    if (cap == EVL_NO_CAP || cap_states[cap] != CAP_ABSENT)
        return REFUSE("the cap number %u is taken; give each cap its own", cap);
    if (!evl_buffers_add(cap))
        return evl_fail_memory(evl_new_error());
    cap_states[cap] = CAP_ENABLED;
    cap_limit = (uint16_t)max_u64(cap_limit, cap + 1U);
    evl_post_cap_create(cap);
    for (struct capset *capset = capsets; capset; capset = capset->next)
        set_member(capset, cap, capset->takes_every_cap);
    return EVL_OK;
}

enum evl_status evl_registry_set_enabled(uint16_t cap, bool is_enabled)
{
    if (cap_states[cap] == CAP_ABSENT)
        return refuse_cap(cap);
    enum cap_state state = is_enabled ? CAP_ENABLED : CAP_DISABLED;
    if (cap_states[cap] == state)
        return EVL_OK;
    cap_states[cap] = state;
    if (is_enabled) {
        evl_post_cap_enable(cap);
    } else {
        evl_post_cap_disable(cap);
        evl_buffers_flush_cap(cap);
    }
    return EVL_OK;
}

static enum evl_status create_capset(uint32_t id, enum evl_capset_type type, bool takes_every_cap)
{
    struct capset **link = link_to(id);
    if (*link)
        return REFUSE("capset %u exists already; evl_trace_announce() takes 0 and 1", id);
    struct capset *capset = calloc(1, sizeof *capset);
    if (!capset)
        return evl_fail_memory(evl_new_error());
    capset->id = id;
    capset->type = type;
    capset->takes_every_cap = takes_every_cap;
    *link = capset;
    evl_post_capset_create(id, type);
    for (uint16_t cap = 0; cap < cap_limit; cap++)
        set_member(capset, cap, takes_every_cap && cap_states[cap] != CAP_ABSENT);
    return EVL_OK;
}

enum evl_status evl_registry_create_capset(uint32_t id, enum evl_capset_type type)
{
    if (type < EVL_CAPSET_CUSTOM || type > EVL_CAPSET_CLOCK_DOMAIN)
        return REFUSE("%u is not a type of capset; use one of enum evl_capset_type", type);
    return create_capset(id, type, false);
}

enum evl_status evl_registry_delete_capset(uint32_t id)
{
    struct capset **link = link_to(id);
    struct capset *capset = *link;
    if (!capset)
        return refuse_capset(id);
    for (uint16_t cap = 0; cap < cap_limit; cap++)
        set_member(capset, cap, false);
    evl_post_capset_delete(id);
    *link = capset->next;
    free(capset);
    return EVL_OK;
}

static enum evl_status create_process_capsets(void)
{
    enum evl_status status = create_capset(EVL_PROCESS_CAPSET, EVL_CAPSET_OS_PROCESS, true);
    if (status != EVL_OK)
        return status;
    status = create_capset(EVL_CLOCK_CAPSET, EVL_CAPSET_CLOCK_DOMAIN, true);
    if (status != EVL_OK)
        evl_registry_delete_capset(EVL_PROCESS_CAPSET);
    return status;
}

enum evl_status evl_registry_announce(const struct evl_process *process)
{
    if (is_announced)
        return REFUSE("the process is announced already, and each new log repeats that by itself");
    if (!evl_identity_copy(&identity, process ? process : &(struct evl_process){}))
        return evl_fail_memory(evl_new_error());
    enum evl_status status = create_process_capsets();
    is_announced = status == EVL_OK;
    if (is_announced)
        evl_identity_post(&identity);
    else
        evl_identity_free(&identity);
    return status;
}

static void repeat_cap(uint16_t cap)
{
    evl_post_cap_create(cap);
    for (const struct capset *capset = capsets; capset; capset = capset->next) {
        if (capset->has_cap[cap])
            evl_post_capset_assign_cap(capset->id, cap);
    }
    if (cap_states[cap] == CAP_DISABLED)
        evl_post_cap_disable(cap);
}

void evl_registry_repeat(void)
{
    for (const struct capset *capset = capsets; capset; capset = capset->next)
        evl_post_capset_create(capset->id, capset->type);
    for (uint16_t cap = 0; cap < cap_limit; cap++) {
        if (cap_states[cap] != CAP_ABSENT)
            repeat_cap(cap);
    }
    if (is_announced)
        evl_identity_post(&identity);
}

void evl_registry_clear(void)
{
    for (uint16_t cap = 0; cap < cap_limit; cap++) {
        if (cap_states[cap] == CAP_ABSENT)
            continue;
        for (struct capset *capset = capsets; capset; capset = capset->next)
            set_member(capset, cap, false);
        evl_post_cap_delete(cap);
        cap_states[cap] = CAP_ABSENT;
    }
    cap_limit = 0;
    while (capsets)
        evl_registry_delete_capset(capsets->id);
    evl_identity_free(&identity);
    is_announced = false;
}
