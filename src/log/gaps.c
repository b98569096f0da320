#include "log/gaps.h"

#include "support/output.h"

static const struct {
    enum gap gap;
    const char *text;
} NOTES[] = {
    {GAP_AT_END, "evlog:gap=end;"},
    {GAP_INSIDE, "evlog:gap=inside;"},
    {GAP_IN_LIVES, "evlog:gap=lives;"},
    {GAP_MIXED_RUNS, "evlog:gap=runs;"},
};

static unsigned gaps_in(struct evl_bytes extension)
{
    unsigned gaps = 0;
    for (size_t i = 0; i < COUNT_OF(NOTES) && extension.size > 0; i++) {
        if (memmem(extension.data, extension.size, NOTES[i].text, strlen(NOTES[i].text)))
            gaps |= NOTES[i].gap;
    }
    return gaps;
}

unsigned noted_gaps(const struct log *log)
{
    unsigned gaps = 0;
    for (size_t i = 0; i < log->scanner.header_count; i++) {
        const struct evl_type *marker = evl_header_type(log->scanner.headers[i], EVL_BLOCK_MARKER);
        gaps |= marker ? gaps_in(marker->extension) : 0;
    }
    return gaps;
}

unsigned log_gaps(const struct log *log)
{
    const struct evl_health *health = &log->scanner.health;
    unsigned gaps = noted_gaps(log);
    if (!health->complete)
        gaps |= GAP_AT_END;
    if (health->damaged_places > 0 || health->streams > 1)
        gaps |= GAP_INSIDE;
    if (log->index.has_overlapping_streams)
        gaps |= GAP_MIXED_RUNS;
    return gaps;
}

struct evl_bytes with_gap_notes(struct evl_bytes extension, unsigned gaps)
{
    struct output out = output_to_memory();
    put_bytes(&out, extension);
    for (size_t i = 0; i < COUNT_OF(NOTES); i++) {
        if (gaps & ~gaps_in(extension) & NOTES[i].gap)
            put_string(&out, NOTES[i].text);
    }
    struct evl_bytes noted = bytes_copy(output_bytes(&out));
    output_close(&out);
    return noted;
}
