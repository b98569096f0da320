/* Who waits for whom: wake-ups between threads, and the owners of black holes. */
#include "analysis/analysis.h"
#include "analysis/ranking.h"
#include "analysis/thread_names.h"

/* Threads with no label are named one by one until there are this many, and then as one group. */
static constexpr unsigned MOST_UNLABELLED = 100;

struct party {
    struct evl_bytes name;
    uint32_t index;
};

struct wait {
    const struct party *cause, *waiter;
    enum thread_state state;
    uint64_t count, blocked_ns;
};

struct roles {
    const struct party *party; /* null until it is needed, and after the thread gets a new label */
    const struct party *owner; /* of the black hole that it is blocked on */
};

struct waits {
    const struct model *model;
    const struct analysis_options *options;
    size_t slot;
    struct named_table parties;
    unsigned unlabelled;
    struct output scratch;
    GHashTable *wakeups, *black_holes; /* sets of struct wait */
};

static const struct party *party_named(struct waits *waits, struct evl_bytes name)
{
    struct party *party = named_table_get(&waits->parties, name);
    if (party->index == 0)
        party->index = waits->parties.items->len;
    return party;
}

static const struct party *party_of(struct waits *waits, struct thread *thread)
{
    struct roles *roles = thread_slot(thread, waits->slot);
    if (roles->party)
        return roles->party;
    if (thread->label.data || thread->is_spark_thread || waits->unlabelled == MOST_UNLABELLED) {
        roles->party = party_named(waits, group_name(thread, &waits->scratch));
    } else {
        g_autofree char *name = thread_name(thread->id, thread->label);
        roles->party = party_named(waits, bytes_of(name));
        waits->unlabelled++;
    }
    return roles->party;
}

static const struct party *owner_for(struct waits *waits, const struct thread *blocked)
{
    struct thread *owner = model_thread(waits->model, blocked->owner);
    return owner ? party_of(waits, owner) : party_named(waits, bytes_of("(unknown)"));
}

static guint hash_wait(const void *key)
{
    const struct wait *wait = key;
    return (((wait->cause->index * 65599) + wait->waiter->index) * THREAD_STATE_COUNT) +
           wait->state;
}

static gboolean same_wait(const void *a, const void *b)
{
    const struct wait *one = a;
    const struct wait *other = b;
    return one->cause == other->cause && one->waiter == other->waiter && one->state == other->state;
}

static void add_wait(struct waits *waits, GHashTable *table, const struct party *cause,
                     const struct thread_change *change)
{
    struct wait one = {cause, party_of(waits, change->thread), change->thread->state};
    struct wait *wait = g_hash_table_lookup(table, &one);
    if (!wait) {
        wait = g_memdup2(&one, sizeof one);
        g_hash_table_add(table, wait);
    }
    wait->count += model_in_range(waits->model);
    wait->blocked_ns = add_capped(wait->blocked_ns, range_length(change->range));
}

static bool is_wanted(const struct waits *waits, const struct thread *thread)
{
    GHashTable *wanted = waits->options->threads;
    return !wanted || (thread && g_hash_table_contains(wanted, id_key(thread->id)));
}

static void on_thread_change(void *state, const struct thread_change *change)
{
    struct waits *waits = state;
    struct thread *thread = change->thread;
    struct roles *roles = thread_slot(thread, waits->slot);
    /*
     * Nobody is named before the range, so that the result does not depend on where reading began.
     */
    if (change->next == THREAD_ON_BLACK_HOLE)
        roles->owner = model_in_range(waits->model) ? owner_for(waits, thread) : nullptr;
    if (!thread_state_is_blocked(thread->state) ||
        (!model_in_range(waits->model) && range_length(change->range) == 0) ||
        (!is_wanted(waits, thread) && !is_wanted(waits, change->waker)))
        return;

    if (thread->state == THREAD_ON_BLACK_HOLE)
        add_wait(waits, waits->black_holes, roles->owner ? roles->owner : owner_for(waits, thread),
                 change);
    if (change->next == THREAD_RUNNABLE && model_in_range(waits->model))
        add_wait(waits, waits->wakeups,
                 change->waker ? party_of(waits, change->waker)
                               : party_named(waits, bytes_of("(runtime)")),
                 change);
}

static void on_label(void *state, const struct evl_event *event)
{
    const struct waits *waits = state;
    struct thread *thread = model_thread(waits->model, evl_decode_thread_label(event).thread);
    if (thread)
        ((struct roles *)thread_slot(thread, waits->slot))->party = nullptr;
}

static void *start(struct model *model, const struct analysis_options *options)
{
    static const enum evl_id ids[] = {EVL_THREAD_LABEL};
    static const struct observer observer = {
        .thread_change = on_thread_change,
        .event = on_label,
        .event_ids = ids,
        .event_id_count = COUNT_OF(ids),
    };
    struct waits *waits = g_new(struct waits, 1);
    *waits = (struct waits){
        .model = model,
        .options = options,
        .slot = model_add_thread_slot(model, sizeof(struct roles)),
        .parties = named_table_new(sizeof(struct party), nullptr),
        .scratch = output_to_memory(),
        .wakeups = g_hash_table_new_full(hash_wait, same_wait, g_free, nullptr),
        .black_holes = g_hash_table_new_full(hash_wait, same_wait, g_free, nullptr),
    };
    model_observe(model, &observer, waits);
    return waits;
}

static void free_waits(void *state)
{
    struct waits *waits = state;
    g_hash_table_unref(waits->wakeups);
    g_hash_table_unref(waits->black_holes);
    named_table_free(&waits->parties);
    output_close(&waits->scratch);
    g_free(waits);
}

static int by_blocked_time(const void *a, const void *b)
{
    const struct wait *one = *(struct wait *const *)a;
    const struct wait *other = *(struct wait *const *)b;
    int order = compare_u64(other->blocked_ns, one->blocked_ns);
    return order != 0 ? order : compare_u64(hash_wait(one), hash_wait(other));
}

static void add_rows(const struct waits *waits, GHashTable *set, struct table *table)
{
    g_autoptr(GPtrArray) list = hash_table_values(set);
    size_t count = rank_pointers(list, by_blocked_time, waits->options->top, table);
    for (size_t i = 0; i < count; i++) {
        const struct wait *wait = list->pdata[i];
        ADD_CELLS(table, text_cell(wait->cause->name), text_cell(wait->waiter->name),
                  string_cell(THREAD_STATES[wait->state].phrase), count_cell(wait->count),
                  duration_cell(wait->blocked_ns));
    }
    if (!model_has(waits->model, EVL_RUN_THREAD)) {
        report_not_recorded_in(&table, 1, EVL_CLASS_SCHEDULER);
        table->title = nullptr;
    }
}

static void report_waits(void *state, struct report *report)
{
    const struct waits *waits = state;
    struct table *wakeups = report_add_table(report, "wakeups", "Who woke whom");
    ADD_COLUMNS(wakeups, {"waker", "Waker"}, {"woken", "Woken"}, {"reason", "Which was"},
                {"count", "Times"}, {"blocked_ns", "For"});
    add_rows(waits, waits->wakeups, wakeups);

    struct table *black_holes = report_add_table(report, "black_holes", "Black holes");
    ADD_COLUMNS(black_holes, {"owner", "Owner"}, {"blocked", "Blocked"}, {}, {"count", "Times"},
                {"blocked_ns", "For"});
    add_rows(waits, waits->black_holes, black_holes);
}

const struct analysis WAITS_ANALYSIS = {start, report_waits, free_waits};
