/*
 * A thread that waits for a lock looks the same as one that waits for work. The difference is in
 * who wakes it. A lock is passed on: a thread is woken, works, and wakes a peer that has been
 * waiting all that time, and that works just as long when its own turn comes. A lock made of STM
 * can also be taken again by its holder, and then its peers are woken over and over, and none gets
 * through.
 */
#include "analysis/diagnosis/rule.h"

static constexpr uint64_t FEWEST_TURNS = 10;

/* A client that only hands out work takes far shorter turns than its server. */
static constexpr uint64_t PEER_FACTOR = 8;

/* A transaction that retries this soon after being woken did not get through. */
static constexpr uint64_t TURNED_AWAY_NS = 20 * NS_PER_US;

struct turns {
    bool has_turn; /* it was woken by a peer, and has neither blocked nor woken anyone since */
    uint64_t since_ns, stopped_ns;
    uint64_t usual_ns; /* the length of its recent turns */
    uint64_t held_ns;

    bool is_retrying;        /* it was woken in STM, and has hardly run since */
    uint64_t ran_ns, passes; /* its running time, and the locks' `passes`, at that moment */
    uint64_t refusals, refused_ns, last_refusal_ns;
};

struct locks {
    const struct case_file *file;
    size_t slot;
    uint64_t count, stm_count, threads;
    uint64_t passes; /* threads that were woken in STM and got through */
    struct sliced_time held;
    struct culprit longest;
};

static void add_held(struct locks *locks, uint64_t end_ns, uint64_t length_ns)
{
    sliced_time_add(&locks->held, locks->file->slicing, (struct range){end_ns - length_ns, end_ns},
                    1);
}

static void end_turn(struct locks *locks, const struct thread_change *change, uint64_t stopped_ns)
{
    struct turns *holder = thread_slot(change->waker, locks->slot);
    const struct turns *next = thread_slot(change->thread, locks->slot);
    uint64_t now_ns = change->range.to_ns;
    uint64_t turn_ns = sub_capped(now_ns - holder->since_ns, stopped_ns - holder->stopped_ns);
    holder->has_turn = false;
    holder->usual_ns = (holder->usual_ns + turn_ns) / 2;

    uint64_t waited_ns = min_u64(turn_ns, range_length(change->range));
    if (turn_ns == 0 || waited_ns < turn_ns / 2 || next->usual_ns < turn_ns / PEER_FACTOR)
        return;
    locks->count++;
    locks->stm_count += change->thread->state == THREAD_ON_STM;
    holder->held_ns += waited_ns;
    add_held(locks, now_ns, waited_ns);
}

static void note_retry(const struct locks *locks, const struct thread_change *change,
                       struct turns *turns)
{
    const struct thread *thread = change->thread;
    if (turns->is_retrying && turns->passes == locks->passes &&
        thread->parent == change->waker->parent) {
        turns->refusals++;
        turns->refused_ns += range_length(change->range);
        turns->last_refusal_ns = change->range.to_ns;
    }
    turns->is_retrying = true;
    turns->ran_ns = thread->times.ns[THREAD_RUNNING];
    turns->passes = locks->passes;
}

static void note_wakeup(struct locks *locks, const struct thread_change *change,
                        struct turns *turns)
{
    uint64_t stopped_ns = model_stopped_ns(locks->file->model, change->thread->cap->process);
    if (((struct turns *)thread_slot(change->waker, locks->slot))->has_turn)
        end_turn(locks, change, stopped_ns);
    else if (change->thread->state == THREAD_ON_STM)
        note_retry(locks, change, turns);
    turns->has_turn = true;
    turns->since_ns = change->range.to_ns;
    turns->stopped_ns = stopped_ns;
}

static void on_thread_gone(void *state, struct thread *thread)
{
    struct locks *locks = state;
    struct turns *turns = thread_slot(thread, locks->slot);
    /* Being refused costs time only if the thread had work of its own to do. */
    if (turns->refusals >= FEWEST_TURNS &&
        thread->times.ns[THREAD_RUNNING] >= turns->refused_ns / PEER_FACTOR) {
        locks->count += turns->refusals;
        locks->stm_count += turns->refusals;
        turns->held_ns += turns->refused_ns;
        add_held(locks, turns->last_refusal_ns, turns->refused_ns);
    }
    if (turns->held_ns > 0) {
        locks->threads++;
        culprit_offer(&locks->longest, thread, turns->held_ns);
    }
}

static void on_thread_change(void *state, const struct thread_change *change)
{
    struct locks *locks = state;
    struct thread *thread = change->thread;
    struct turns *turns = thread_slot(thread, locks->slot);
    if (turns->is_retrying && thread->times.ns[THREAD_RUNNING] - turns->ran_ns >= TURNED_AWAY_NS) {
        turns->is_retrying = false;
        locks->passes++;
    }
    if (change->waker && !change->waker->is_system &&
        (thread->state == THREAD_ON_MVAR || thread->state == THREAD_ON_STM))
        note_wakeup(locks, change, turns);
    else if (thread_state_is_blocked(change->next))
        turns->has_turn = false;
}

static void start(void *state, struct model *model)
{
    static const struct observer observer = {
        .thread_change = on_thread_change,
        .from_states = (1 << THREAD_RUNNING) | (1 << THREAD_ON_MVAR) | (1 << THREAD_ON_STM),
        .thread_gone = on_thread_gone,
    };
    ((struct locks *)state)->slot = model_add_thread_slot(model, sizeof(struct turns));
    model_observe(model, &observer, state);
}

static void clear(void *state)
{
    g_free(((struct locks *)state)->longest.name);
}

static bool conclude(void *state, const struct case_file *file, struct finding *finding)
{
    const struct locks *locks = state;
    const struct occupancy *occupancy = file->occupancy;
    uint64_t held_ns = sliced_time_total(&locks->held);
    uint64_t could_overlap = max_u64(min_u64(max_u64(locks->threads, 2), occupancy->most_caps), 1);
    finding->cost_ns =
        min_u64(held_ns - (held_ns / could_overlap), as_elapsed(occupancy, occupancy->spare_ns));
    if (!file->has_all_caps || locks->count < FEWEST_TURNS ||
        !is_notable(file, finding->cost_ns, NOTABLE_SHARE) ||
        !is_notable(file, as_elapsed(occupancy, occupancy->spare_ns), NOTABLE_IDLE_SHARE))
        return false;

    const char *lock = locks->stm_count > locks->count / 2 ? "a TVar" : "an MVar";
    finding->range = sliced_time_extent(&locks->held, file->slicing);
    finding->threads = culprit_name(&locks->longest, file);
    finding->evidence = report_format(
        file->report,
        "A thread waited %s times for a peer to release %s, which it held for %s on average, "
        "while caps stood idle. Most of that involved %s.",
        format_count(locks->count).text, lock, format_duration(held_ns / locks->count).text,
        finding->threads);
    finding->advice = report_format(
        file->report,
        "Do the work before taking the lock, and force it with `evaluate`, so that only the update "
        "is inside. Or give each thread a state of its own, and combine them at the end.%s",
        locks->threads > 2 ? ""
                           : " If the turns are requests and replies, send the next request "
                             "without waiting for the reply.");
    return true;
}

const struct rule LOCK_CONTENTION_RULE = {
    .id = "lock-contention",
    .title = "Threads take turns on a lock",
    .state_size = sizeof(struct locks),
    .start = start,
    .clear = clear,
    .conclude = conclude,
};
