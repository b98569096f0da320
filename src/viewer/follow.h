/* Showing a log that is still being written. Each stream of the feed starts the timeline anew. */
#pragma once

#include "live/feed.h"
#include "viewer/viewer.h"

/* Until the feed closes or the viewer stops. The result is the worst that its logs earn. */
enum exit_code follow_feed(struct viewer *viewer, struct feed *feed);
