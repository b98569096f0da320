// Following the program's work on the log.
import { source } from "../data/source.ts";
import type { Status } from "../data/types.ts";
import { loadMarkers } from "./bookmarks.ts";
import { CUT_OFF, showFailure, state, update } from "./store.ts";

const POLL_MS: Readonly<Record<Status["phase"], number>> = {
  reading: 100,
  indexing: 200,
  following: 300,
  ready: 2000,
};

/** Whether the panels can be asked for. */
export function isAnalysable(status: Status | null): boolean {
  return status?.tracks !== undefined && (status.phase === "ready" || status.phase === "following");
}

async function readStatus(): Promise<Status> {
  const status = await source.status();
  const isNewTrace = status.generation !== state.status?.generation;
  if (JSON.stringify(status) !== JSON.stringify(state.status)) {
    update({ status, ...(isNewTrace && { eventRow: null, failure: null }) });
  }
  if (state.failure === CUT_OFF) {
    update({ failure: null });
  }
  if (isNewTrace && isAnalysable(status)) {
    await loadMarkers();
  }
  return status;
}

/** It goes on after a failure, which may only be a tunnel that was down for a while. */
export async function watchStatus(): Promise<void> {
  const status = await readStatus().catch(showFailure);
  if (!source.isReport) {
    setTimeout(watchStatus, POLL_MS[status?.phase ?? "ready"]);
  }
}
