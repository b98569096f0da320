// usage: node bench/run.ts LOGS [SUITE...]
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { missed, type Suite } from "./measure.ts";

const [logs = "build/logs", ...chosen] = process.argv.slice(2);
const all: string[] = readdirSync(new URL("suites", import.meta.url)).map((file) =>
  basename(file, ".ts"),
);

console.log(`${cpus().length} cores of ${cpus()[0]?.model}. Targets are in brackets.`);
for (const name of chosen.length > 0 ? chosen : all) {
  console.log(`\n== ${name}`);
  const { suite }: { suite: Suite } = await import(`./suites/${name}.ts`);
  await suite(logs);
}
console.log(missed.length > 0 ? `\nMissed: ${missed.join("; ")}` : "\nEvery target is met.");
