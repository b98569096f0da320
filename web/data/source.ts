import { ReportSource } from "./report.ts";
import { SERVER } from "./server.ts";
import type { Source } from "./types.ts";

const packed: string | undefined = document.getElementById("report")?.textContent;

export const source: Source = packed ? new ReportSource(JSON.parse(packed)) : SERVER;
