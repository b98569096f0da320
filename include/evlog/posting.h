/*
 * The inside of <evlog/writer.h>: the typed posting functions, and the little of the library's
 * state that lets them run inline. Use nothing from here but evl_post_NAME().
 */
#ifndef EVLOG_WRITER_H
#error "include <evlog/writer.h> instead"
#endif

enum : uint8_t {
#define EVL_EVENT(id, CONSTANT, name, CLASS, ...) EVL_CLASS_OF_##name = EVL_CLASS_##CLASS,
#include <evlog/events.def>
};

#ifdef EVL_NO_TRACING

#define evl_class_is_wanted(event_class) false
#define EVL_POST_BODY(...)

#else

#define EVL_INLINE __attribute__((always_inline)) static inline
#define EVL_LIKELY(condition) __builtin_expect(!!(condition), 1)

enum { EVL_SCALE_BITS = 32 };

/* A line from the cycle counter to the log's clock. It is trusted only for a short lease. */
struct evl_clock_line {
    uint64_t base_ticks, base_ns;
    uint64_t lease_ticks; /* 0 if the counter is not in use */
    uint64_t scale;       /* nanoseconds per tick, shifted up by EVL_SCALE_BITS */
    uint64_t last_ns;
};

/* A buffer, as the thread that fills it sees it. Others may read the events before `at`. */
struct evl_buffer_head {
    uint8_t *at, *end;
    struct evl_clock_line clock;
};

struct evl_posting_state {
    uint32_t classes;        /* a bit for each class that is on */
    uint32_t inline_classes; /* those of them that go to the log and nowhere else */
    struct evl_buffer_head *caps[UINT16_MAX + 1];
};

EVL_API extern struct evl_posting_state evl_posting;

/* Tracers count themselves in here. It is a pointer because the loader may copy a variable away. */
EVL_API extern const uint16_t *const evl_probe_semaphore;

EVL_INLINE uint32_t evl_attached_probes(void)
{
    return __atomic_load_n(evl_probe_semaphore, __ATOMIC_RELAXED);
}

EVL_INLINE bool evl_class_is_in(const uint32_t *classes, enum evl_class event_class)
{
    return (__atomic_load_n(classes, __ATOMIC_RELAXED) >> event_class) & 1;
}

/* The bitwise "or" makes this one branch. */
EVL_INLINE bool evl_class_is_wanted(enum evl_class event_class)
{
    return ((uint32_t)evl_class_is_in(&evl_posting.classes, event_class) | evl_attached_probes()) !=
           0;
}

EVL_INLINE uint64_t evl_ticks(void)
{
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
}

/* Move a buffer's time on to `now_ns`, but never back. */
EVL_INLINE void evl_clock_advance(struct evl_clock_line *clock, uint64_t now_ns)
{
    clock->last_ns = now_ns > clock->last_ns ? now_ns : clock->last_ns;
}

/* Bring `last_ns` up to date from the cycle counter. False if the lease has run out. */
EVL_INLINE bool evl_clock_tick(struct evl_clock_line *clock)
{
    if (!EVL_LIKELY(clock->lease_ticks > 0))
        return false;
    uint64_t ticks = evl_ticks() - clock->base_ticks;
    if (!EVL_LIKELY(ticks < clock->lease_ticks))
        return false;
    evl_clock_advance(clock, clock->base_ns + ((ticks * clock->scale) >> EVL_SCALE_BITS));
    return true;
}

/* The cap's buffer, with its time up to date, if an event needs nothing but to be stored in it. */
EVL_INLINE struct evl_buffer_head *evl_ready_buffer(uint16_t cap, enum evl_class event_class,
                                                    size_t payload_size)
{
    struct evl_buffer_head *buffer = __atomic_load_n(&evl_posting.caps[cap], __ATOMIC_ACQUIRE);
    if (EVL_LIKELY(buffer && evl_class_is_in(&evl_posting.inline_classes, event_class) &&
                   evl_attached_probes() == 0 && payload_size <= EVL_MAX_PAYLOAD_SIZE &&
                   EVL_VARIABLE_HEAD_SIZE + payload_size <= (size_t)(buffer->end - buffer->at) &&
                   evl_clock_tick(&buffer->clock)))
        return buffer;
    return nullptr;
}

/* Let a flush see the events before `at`. */
/* NOLINTNEXTLINE(readability-non-const-parameter): it is stored through a builtin */
EVL_INLINE void evl_buffer_commit(struct evl_buffer_head *buffer, uint8_t *at)
{
    __atomic_store_n(&buffer->at, at, __ATOMIC_RELEASE);
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): these are pieces of expressions */
#define EVL_ADD_SIZE(TYPE, field) + evl_size_##TYPE(field)
#define EVL_OR_IS_BYTES(TYPE, field) || evl_field_is_bytes(EVL_FIELD_##TYPE)
/* NOLINTEND(bugprone-macro-parentheses) */
#define EVL_PUT(TYPE, field) evl_at = evl_put_##TYPE(evl_at, field);

#define EVL_POST_BODY(on_cap, id, event_class, ...)                                                \
    size_t evl_size = 0 EVL_EACH(EVL_ADD_SIZE, __VA_ARGS__);                                       \
    struct evl_buffer_head *evl_buffer = evl_ready_buffer(on_cap, event_class, evl_size);          \
    if (EVL_LIKELY(evl_buffer)) {                                                                  \
        uint8_t *evl_at = evl_put_head(evl_buffer->at, id, evl_buffer->clock.last_ns,              \
                                       false EVL_EACH(EVL_OR_IS_BYTES, __VA_ARGS__), evl_size);    \
        EVL_EACH(EVL_PUT, __VA_ARGS__)                                                             \
        evl_buffer_commit(evl_buffer, evl_at);                                                     \
    } else {                                                                                       \
        EVL_POST_AS_VALUES(on_cap, id, __VA_ARGS__)                                                \
    }
/* clang-format on */

#endif

/* clang-format off */

/* EVL_EACH(F, (a, b), (c, d)) is F(a, b) F(c, d). The preprocessor loops only by rescanning. */
#define EVL_EACH(F, ...) __VA_OPT__(EVL_RESCAN(EVL_EACH_STEP(F, __VA_ARGS__)))
#define EVL_EACH_STEP(F, first, ...) F first __VA_OPT__(EVL_EACH_AGAIN EVL_CALL (F, __VA_ARGS__))
#define EVL_EACH_AGAIN() EVL_EACH_STEP
#define EVL_CALL ()
#define EVL_RESCAN(...) EVL_RESCAN_4(EVL_RESCAN_4(EVL_RESCAN_4(__VA_ARGS__)))
#define EVL_RESCAN_4(...) EVL_RESCAN_1(EVL_RESCAN_1(EVL_RESCAN_1(EVL_RESCAN_1(__VA_ARGS__))))
#define EVL_RESCAN_1(...) __VA_ARGS__

/* The last value is there because an array cannot be empty. */
#define EVL_VALUE(TYPE, field) evl_value_##TYPE(field),
#define EVL_POST_AS_VALUES(on_cap, id, ...)                                                        \
    const struct evl_value evl_values[] = {EVL_EACH(EVL_VALUE, __VA_ARGS__) evl_value_U8(0)};      \
    evl_post_values(on_cap, id, evl_values);

#define EVL_PARAMETER(TYPE, field) , EVL_TYPE_##TYPE field
#define EVL_WITHOUT_FIRST(...) EVL_WITHOUT_FIRST_NOW(__VA_ARGS__)
#define EVL_WITHOUT_FIRST_NOW(first, ...) __VA_ARGS__

/* One of these for each enum evl_home. */
#define EVL_POSTER_CAP(function, id, event_class, ...)                                             \
    __attribute__((always_inline)) static inline void function(                                    \
        uint16_t on_cap EVL_EACH(EVL_PARAMETER, __VA_ARGS__))                                      \
    {                                                                                              \
        EVL_POST_BODY(on_cap, id, event_class, __VA_ARGS__)                                        \
    }
#define EVL_POSTER_GLOBAL(function, id, event_class, ...)                                          \
    static inline void function(EVL_WITHOUT_FIRST(EVL_EACH(EVL_PARAMETER, __VA_ARGS__)))           \
    {                                                                                              \
        EVL_POST_AS_VALUES(EVL_NO_CAP, id, __VA_ARGS__)                                            \
    }
#define EVL_POSTER_HEADER(...)
#define EVL_POSTER_OTHER(...)

#define EVL_FIELD(TYPE, field) (TYPE, field),
#define EVL_RETIRED(TYPE, field)
#define EVL_EVENT(id, CONSTANT, name, CLASS, HOME, description, text, ...)                         \
    EVL_POSTER_##HOME(evl_post_##name, EVL_##CONSTANT, EVL_CLASS_##CLASS, __VA_ARGS__)
#include <evlog/events.def>

/* clang-format on */
