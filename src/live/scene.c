#include "live/scene.h"

const struct evl_type PLAIN_TYPE = {};

static void free_payload(void *item)
{
    const struct evl_event *event = item;
    bytes_free((struct evl_bytes){event->payload, event->size});
}

void scene_init(struct scene *scene)
{
    *scene = (struct scene){
        .cap_clock_ns = g_new0(uint64_t, EVL_NO_CAP),
        .cap_numbers = g_array_new(false, false, sizeof(uint16_t)),
        .identity = g_array_new(false, false, sizeof(struct evl_event)),
    };
    scene->outline.cap_latest_ns = scene->cap_clock_ns;
    g_array_set_clear_func(scene->identity, free_payload);
}

void scene_free(struct scene *scene)
{
    g_free(scene->cap_clock_ns);
    g_array_unref(scene->cap_numbers);
    g_array_unref(scene->identity);
}

void scene_add_cap(struct scene *scene, uint16_t cap)
{
    scene->outline.cap_count = max_u64(scene->outline.cap_count, cap + 1U);
    g_array_append_val(scene->cap_numbers, cap);
}

bool scene_keep_identity(struct scene *scene, const struct evl_event *event)
{
    if (event->id != EVL_RTS_IDENTIFIER && event->id != EVL_PROGRAM_ARGS &&
        event->id != EVL_HEAP_INFO_GHC)
        return false;
    for (guint i = 0; i < scene->identity->len; i++) {
        if (g_array_index(scene->identity, struct evl_event, i).id == event->id)
            g_array_remove_index(scene->identity, i);
    }
    struct evl_event copy = *event;
    copy.payload = bytes_copy((struct evl_bytes){event->payload, event->size}).data;
    g_array_append_val(scene->identity, copy);
    return true;
}

struct model *scene_new_model(const struct scene *scene, struct range span)
{
    struct log_outline outline = scene->outline;
    outline.span = span;
    struct model *model = model_new(&outline, ALL_TIME);
    model->next_loss_ns = UINT64_MAX;
    for (guint i = 0; i < scene->identity->len; i++)
        tell_now(model, g_array_index(scene->identity, struct evl_event, i));
    return model;
}

void scene_update_model(const struct scene *scene, struct model *model)
{
    struct range span = model->outline.span;
    model->outline = scene->outline;
    model->outline.span = span;
    model->next_loss_ns = UINT64_MAX;
    for (guint i = 0; i < scene->cap_numbers->len && !scene->outline.is_complete; i++) {
        uint16_t cap = g_array_index(scene->cap_numbers, uint16_t, i);
        if (scene->cap_clock_ns[cap] >= model->now_ns)
            model->next_loss_ns = min_u64(model->next_loss_ns, scene->cap_clock_ns[cap]);
    }
}

void tell_now(struct model *model, struct evl_event event)
{
    event.time_ns = model->now_ns;
    model_feed(model, &event, 1);
}

static void tell_made_up(struct model *model, enum evl_id id, uint16_t cap, const uint8_t *payload,
                         size_t size)
{
    tell_now(
        model,
        (struct evl_event){
            .type = &PLAIN_TYPE, .payload = payload, .size = (uint32_t)size, .id = id, .cap = cap});
}

void tell_of_cap(struct model *model, uint16_t cap)
{
    tell_made_up(model, EVL_UNKNOWN, cap, nullptr, 0);
}

void tell_of_stop(struct model *model, uint16_t cap, uint32_t thread, uint16_t status)
{
    uint8_t payload[sizeof thread + sizeof status];
    evl_store(evl_store(payload, thread, sizeof thread), status, sizeof status);
    tell_made_up(model, EVL_STOP_THREAD, cap, payload, sizeof payload);
}

void tell_of_label(struct model *model, const struct thread *thread)
{
    if (!thread->label.data)
        return;
    size_t size = sizeof thread->id + thread->label.size;
    g_autofree uint8_t *payload = g_malloc(size);
    memcpy(evl_store(payload, thread->id, sizeof thread->id), thread->label.data,
           thread->label.size);
    tell_made_up(model, EVL_THREAD_LABEL, thread->cap->number, payload, size);
}

void tell_of_labels(struct model *model, const struct model *knowing)
{
    g_autoptr(GPtrArray) threads = thread_table_list(&knowing->threads);
    for (guint i = 0; i < threads->len; i++)
        tell_of_label(model, threads->pdata[i]);
}
