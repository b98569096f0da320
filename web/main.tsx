// The viewer's page. It only draws: every figure comes from the program.
import "./style/base.css";
import "./style/chrome.css";
import "./style/timeline.css";
import "./style/panels.css";
import { render } from "preact";
import { Dialogs } from "./chrome/Dialogs.tsx";
import { Header, Messages } from "./chrome/Header.tsx";
import { listenToKeys } from "./chrome/keys.ts";
import { Splitter } from "./chrome/Splitter.tsx";
import { Panels } from "./panels/Panels.tsx";
import { keepPlaceInAddress } from "./state/address.ts";
import { watchStatus } from "./state/status.ts";
import { Timeline } from "./timeline/Timeline.tsx";

keepPlaceInAddress();
listenToKeys();
watchStatus();
render(
  <>
    <Header />
    <Messages />
    <Timeline />
    <Splitter />
    <Panels />
    <Dialogs />
  </>,
  document.body.appendChild(document.createElement("main")),
);
