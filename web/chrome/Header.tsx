// The bar along the top, and the messages below it.
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Status } from "../data/types.ts";
import { formatBytes, formatDuration, plural, sentence } from "../format.ts";
import { IconButton } from "../Icon.tsx";
import { Prose } from "../panels/TableView.tsx";
import { addBookmark } from "../state/bookmarks.ts";
import { zoomBy } from "../state/navigation.ts";
import { toggle, update, useMember } from "../state/store.ts";
import { stage } from "../timeline/stage.ts";
import { saveView, showAll } from "./keys.ts";
import { Search } from "./Search.tsx";

/** Of the whole wait, about this much goes on reading the file. */
const READING_SHARE = 0.2;

const DARKNESS: MediaQueryList = matchMedia("(prefers-color-scheme: dark)");

function factsOf(status: Status): string {
  const { from = 0, to = 0, events = 0, bytes = 0, tracks } = status;
  const caps = tracks?.filter((track) => track.startsWith("cap-")).length ?? 0;
  const facts = [
    formatDuration(to - from),
    caps > 0 && plural(caps, "cap"),
    plural(events, "event"),
    formatBytes(bytes),
  ];
  return tracks ? facts.filter(Boolean).join(" · ") : "";
}

function Progress({ status }: { status: Status }): VNode | null {
  const { phase, from = 0, to = 0, indexedTo = 0 } = status;
  if (phase === "ready") {
    return null;
  }
  if (phase === "following") {
    return <span class="phase live">{status.tracks ? "Following" : "Waiting for data"}</span>;
  }
  const indexed = (indexedTo - from) / Math.max(1, to - from);
  const share =
    phase === "reading"
      ? READING_SHARE * status.shareRead
      : READING_SHARE + (1 - READING_SHARE) * indexed;
  const isPreview = phase === "reading" && status.tracks;
  return (
    <label class="phase">
      {isPreview ? "Reading; this is only the start" : sentence(phase)}
      <progress value={share} />
    </label>
  );
}

function useTheme(): () => void {
  const chosen = useMember("theme");
  const isDark = (): boolean => (chosen ? chosen === "dark" : DARKNESS.matches);
  useEffect(() => {
    const apply = (): void => {
      document.documentElement.dataset.theme = isDark() ? "dark" : "light";
      stage.changeTheme();
    };
    apply();
    DARKNESS.addEventListener("change", apply);
    return () => DARKNESS.removeEventListener("change", apply);
  });
  return () => update({ theme: isDark() ? "light" : "dark" });
}

export function Header(): VNode {
  const status = useMember("status");
  const switchTheme = useTheme();
  const name = status?.name.split("/").at(-1) ?? "";
  document.title = `${name} · evlog`;
  return (
    <header class="top">
      <span class="logo">evlog</span>
      <h1 title={status?.name}>{name}</h1>
      <span class="facts">{status && factsOf(status)}</span>
      {status && <Progress status={status} />}
      <Search />
      <div class="tools">
        <IconButton icon="minus" label="Zoom out (-)" onClick={() => zoomBy(1 / 2)} />
        <IconButton icon="plus" label="Zoom in (+)" onClick={() => zoomBy(2)} />
        <IconButton icon="fit" label="Show the whole run (0)" onClick={showAll} />
        <IconButton icon="bookmark" label="Add a bookmark (M)" onClick={addBookmark} />
        <IconButton icon="picture" label="Save the view as PNG (P)" onClick={saveView} />
        <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
        <IconButton
          icon="help"
          label="Show the keys (?)"
          onClick={() => update({ dialog: "keys" })}
        />
      </div>
    </header>
  );
}

/** A message's first line says what is wrong, and the rest says what to do. */
export function Messages(): VNode {
  const [status, failure, toggled] = [
    useMember("status"),
    useMember("failure"),
    useMember("toggled"),
  ];
  const all = new Set([failure?.trim(), ...(status?.warnings ?? [])]);
  const messages = [...all].flatMap((text) => (text ? [text.split("\n")] : []));
  return (
    <div class="messages" role="alert">
      {messages
        .filter(([what = ""]) => !toggled.includes(what))
        .map(([what = "", ...advice]) => (
          <p key={what}>
            <span>
              <b>{sentence(what)}.</b> <Prose text={advice.join(" ")} />
            </span>
            <IconButton icon="close" label="Dismiss" onClick={() => toggle("toggled", what)} />
          </p>
        ))}
    </div>
  );
}
