/*
 * Telling sound bytes from damage. The format has no checksum, so the evidence is the framing:
 * declared ids, and events that end where their block does. Times only say where to look harder.
 */
#pragma once

#include "read/frame.h"

static constexpr uint64_t EVL_NO_BLOCK = UINT64_MAX;

/* A frame, and what is known about its surroundings. */
struct evl_place {
    struct evl_frame frame;
    uint64_t block_end; /* an offset, or EVL_NO_BLOCK */
    bool is_all;        /* no bytes will follow those at hand */
};

enum evl_finding : uint8_t {
    EVL_FOUND_EVENT,
    EVL_FOUND_MARKER,
    EVL_FOUND_END_MARKER,
    EVL_FOUND_HEADER,
    EVL_FOUND_DAMAGE,
    EVL_FOUND_TOO_LITTLE,
};

/* The frame, cut off at the end of the block. */
static inline struct evl_frame evl_place_in_block(const struct evl_place *place)
{
    struct evl_frame frame = place->frame;
    frame.end = frame.at + min_u64(evl_frame_left(&frame), place->block_end - frame.offset);
    return frame;
}

static inline void evl_place_leave_block(struct evl_place *place)
{
    place->block_end = EVL_NO_BLOCK;
    place->frame.cap = EVL_NO_CAP;
}

/* Move past a block marker, into its block. */
void evl_place_enter_block(struct evl_place *place, const struct evl_event *marker);

/* What comes after `previous`, which may be null. `event` is filled in for an event or a marker. */
enum evl_finding evl_inspect(const struct evl_place *place, const struct evl_event *previous,
                             struct evl_event *event);

/* Whether the damage at `place` seems to have begun inside `event`, which is just before it. */
bool evl_damage_reaches_into(const struct evl_event *event, const struct evl_place *place);

/* After damage: a header, the marker of a sound block, more damage, or too little to say. */
enum evl_finding evl_inspect_for_restart(const struct evl_place *place);

/* How far ahead a header starts: 0, or the size of the stray marker that GHC 9.0 puts first. */
size_t evl_stray_marker_size(const struct evl_frame *frame);
