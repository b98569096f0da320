#include "edit/scrub.h"

#include "edit/draft.h"
#include "edit/ids.h"
#include "edit/pseudonyms.h"
#include "edit/rescan.h"

#include <inttypes.h>

/* Names that the runtime gives, and that analyses go by. A # stands for any digits. */
static const char *const RUNTIME_LABELS[] = {"IOManager on cap #", "IOManager", "TimerManager",
                                             "spark evaluator", nullptr};
static const char *const BIOGRAPHY_BANDS[] = {"VOID",         "LAG",  "USE",
                                              "INHERENT_USE", "DRAG", nullptr};
static const char *const BUILT_IN_NAMES[] = {
    "MAIN",      "GC",        "IDLE", "SYSTEM",     "PINNED",          "OVERHEAD_of",
    "PROFILING", "DONT_CARE", "CAF",  "<built-in>", "<entire-module>", nullptr};
static const char *const NUMBERS[] = {"#", nullptr};

struct scrubber {
    struct draft draft;
    bool replaces_text;
    struct pseudonyms pseudonyms;
    uint64_t unknown_events;
};

static bool holds_command_line(enum evl_id id)
{
    return id == EVL_PROGRAM_ARGS || id == EVL_PROGRAM_ENV || id == EVL_PROGRAM_INVOCATION;
}

static bool fits_form(struct evl_bytes text, const char *form)
{
    struct evl_bytes fixed = {(const uint8_t *)form, strcspn(form, "#")};
    if (!bytes_start_with(text, fixed))
        return false;
    size_t end = fixed.size;
    while (form[fixed.size] == '#' && end < text.size && g_ascii_isdigit(text.data[end]))
        end++;
    return end == text.size;
}

static bool fits_any(struct evl_bytes text, const char *const *forms)
{
    while (*forms && !fits_form(text, *forms))
        forms++;
    return *forms != nullptr;
}

/* Whether a text is the runtime's own, and says nothing of the program. */
static bool is_harmless(const struct evl_event *event, const char *field, struct evl_bytes text)
{
    uint64_t address;
    switch (event->id) {
    case EVL_RTS_IDENTIFIER:
    case EVL_VERSION:
        return true;
    case EVL_THREAD_LABEL:
        return fits_any(text, RUNTIME_LABELS);
    case EVL_HEAP_PROF_COST_CENTRE:
        return fits_any(text, BUILT_IN_NAMES);
    case EVL_HEAP_PROF_SAMPLE_STRING:
        return is_info_table_sample(event, &address) || fits_any(text, BIOGRAPHY_BANDS);
    case EVL_IPE:
        return strcmp(field, "closure_type") == 0 && fits_any(text, NUMBERS);
    default:
        return false;
    }
}

static void replace_texts(struct pseudonyms *pseudonyms, const struct evl_event *event,
                          struct fields *fields)
{
    const struct evl_schema *schema = evl_schema_of(event->id);
    struct output *names = &pseudonyms->name;
    names->at = names->start;
    size_t ends[EVL_MAX_FIELDS];
    for (size_t i = 0; i < fields->count; i++) {
        struct evl_bytes text = fields->values[i].bytes;
        if (text.size == 0 || schema->fields[i].type == EVL_FIELD_STACK ||
            is_harmless(event, schema->fields[i].name, text))
            put_bytes(names, text);
        else if (event->id == EVL_USER_MSG)
            put_message_pseudonym(pseudonyms, text);
        else
            put_pseudonym(pseudonyms, text);
        ends[i] = output_bytes(names).size;
    }
    /* Only now, because the buffer moves as it grows. */
    for (size_t i = 0, start = 0; i < fields->count; start = ends[i++])
        fields->values[i].bytes =
            (struct evl_bytes){output_bytes(names).data + start, ends[i] - start};
}

static void copy_scrubbed(struct scrubber *scrubber, const struct evl_event *event)
{
    if (event->type->size != EVL_VARIABLE_SIZE) {
        /* The header fixes its size, so bytes that no field covers become zeros. */
        struct evl_event known_part = *event;
        known_part.size -= (uint32_t)evl_event_extra(event).size;
        draft_copy(&scrubber->draft, &known_part, stamp_of(event));
        return;
    }
    struct fields fields = fields_of(event);
    fields.extra = (struct evl_bytes){};
    if (scrubber->replaces_text)
        replace_texts(&scrubber->pseudonyms, event, &fields);
    draft_compose(&scrubber->draft, &fields, stamp_of(event));
}

void scrub_log(struct log *log, bool replaces_text, struct output *out)
{
    struct catalogue catalogue = catalogue_of_log(log);
    catalogue_keep_only_known(&catalogue);
    struct scrubber scrubber = {draft_begin(out, catalogue), replaces_text, pseudonyms_new()};
    struct rescan *rescan = rescan_new(log);
    for (const struct evl_event *event; (event = rescan_next(rescan));) {
        if (event->id == EVL_UNKNOWN)
            scrubber.unknown_events++;
        else if (!holds_command_line(event->id))
            copy_scrubbed(&scrubber, event);
    }
    rescan_free(rescan);
    pseudonyms_free(&scrubber.pseudonyms);
    draft_end(&scrubber.draft);
    if (scrubber.unknown_events > 0)
        print_warning("%s: left out %" PRIu64
                      " events of unknown types, which could hold anything\n"
                      "`evlog show --type unknown` lists them.",
                      log->name, scrubber.unknown_events);
}
