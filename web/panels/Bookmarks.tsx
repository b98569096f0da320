import type { VNode } from "preact";
import { formatCount, formatMoment } from "../format.ts";
import { IconButton } from "../Icon.tsx";
import { addBookmark, allBookmarks, removeBookmark, renameBookmark } from "../state/bookmarks.ts";
import { jump, putCursor } from "../state/navigation.ts";
import { useMember, useMembers } from "../state/store.ts";
import { Card } from "./TableView.tsx";

export function Bookmarks(): VNode {
  useMembers("markers", "bookmarks", "dropped");
  const omitted = useMember("omittedMarkers");
  const marks = allBookmarks();
  const add = (
    <button type="button" class="link" onClick={addBookmark}>
      Add one at the cursor (M)
    </button>
  );
  return (
    <Card title="Bookmarks" tools={add}>
      {marks.length === 0 && (
        <p class="absent">
          None yet. A log's markers start as bookmarks: call <code>traceMarkerIO</code>, and run
          with <code>+RTS -l</code>.
        </p>
      )}
      <ul class="bookmarks">
        {marks.map((mark, i) => (
          <li key={i}>
            <button
              type="button"
              class="link"
              title="Put the cursor there"
              onClick={() => jump(() => putCursor(mark.time))}
            >
              {formatMoment(mark.time)}
            </button>
            <input
              aria-label="The bookmark's label"
              value={mark.label}
              onChange={(event) => renameBookmark(mark, event.currentTarget.value)}
            />
            <IconButton
              icon="close"
              label="Remove the bookmark"
              onClick={() => removeBookmark(mark)}
            />
          </li>
        ))}
      </ul>
      {omitted > 0 && (
        <small>The log has {formatCount(omitted)} later markers. The search finds those too.</small>
      )}
    </Card>
  );
}
