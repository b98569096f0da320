// evlog schema, against GHC's installed headers and its table of event types.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileWith, VARIABLE } from "./support/builder.ts";
import {
  assertSameText,
  type Json,
  json,
  lines,
  output,
  ROOT,
  readTsv,
  run,
  scratch,
  workload,
} from "./support/run.ts";
import { readWire } from "./support/wire.ts";

const TABLE: string = join(ROOT, "../shared/format/ghc-event-types.tsv");

function generated(option: string): string {
  const path = scratch("generated.h");
  output("schema", option, path);
  return path;
}

function ghcIncludeFolder(): string {
  const folders = run("ghc-pkg", ["field", "rts", "include-dirs", "--simple-output"]).stdout;
  return folders.trim().split(/\s+/)[0] ?? "";
}

/** [id, size, description] of each entry of eventTypes[], as a compiler sees it beside GHC's ids. */
function compiledTypes(): string[][] {
  const source = fileWith(
    `#include <stdio.h>
    #include "Rts.h"
    #include "rts/EventLogFormat.h"
    #include "${generated("--event-types-defines")}"
    typedef struct { EventTypeNum etNum; uint32_t size; char *desc; } EventType;
    #include "${generated("--event-types-array")}"
    int main(void) {
      for (EventType *type = eventTypes; type < (&eventTypes)[1]; type++)
        if (type->desc) printf("%u\\t%u\\t%s\\n", type->etNum, type->size, type->desc);
    }`,
    "types.c",
  );
  const program = join(dirname(source), "types");
  const built = run("cc", [
    "-std=gnu11",
    "-Werror",
    `-I${ghcIncludeFolder()}`,
    source,
    "-o",
    program,
  ]);
  assert.equal(built.status, 0, built.stderr);
  return lines(run(program, []).stdout).map((line) => line.split("\t"));
}

test("the generated headers compile with GHC's, and give the sizes that GHC declares", () => {
  const compiled = new Map(compiledTypes().map(([id, size]) => [Number(id), Number(size)]));
  const declared = [...readWire(workload("threads")).sizes];
  assert.deepEqual(
    declared.map(([id]) => [id, compiled.get(id)]),
    declared,
  );
});

test("they agree with GHC's table", { skip: !existsSync(TABLE) }, () => {
  const rows = readTsv(TABLE);
  assert.deepEqual(
    compiledTypes().filter(([id]) => rows.some((row) => row.id === id)),
    rows.map(({ id, size, description }) => [
      id,
      size === "variable" ? `${VARIABLE}` : size,
      description,
    ]),
  );
  const defines = readFileSync(generated("--event-types-defines"), "utf8");
  const array = readFileSync(generated("--event-types-array"), "utf8");
  assert.match(defines, /^\/\* Do not edit.*\s+#pragma once\n/);
  for (const { id, name, size, field_types } of rows) {
    assert.ok(defines.includes(`#define EVENT_${name} ${id}\n`), name);
    const sum = field_types?.replaceAll(/\w+/g, "sizeof($&)").replaceAll(" ", " + ");
    const expected = size === "variable" ? "0xffff" : sum || "0";
    assert.equal(array.match(`\\[EVENT_${name}\\][^}]*\\.size = (.*),`)?.[1], expected);
  }
});

test("the listing has each event and its fields", () => {
  assert.match(output("schema"), /^ +4 +migrate_thread +scheduler +thread:THREAD new_cap:CAP$/m);
  const { events, fields } = json("schema");
  assert.equal(events.find((event: Json) => event.id === 53).size_bytes, 58);
  assert.equal(events.find((event: Json) => event.id === 19).size_bytes, null);
  assert.deepEqual(
    fields
      .filter((field: Json) => field.event === "stop_thread")
      .map((field: Json) => `${field.name} ${field.size_bytes} ${field.presence}`),
    ["thread 4 always", "status 2 always", "info 4 later"],
  );
});

test("docs/events.md is current; `evlog schema --markdown docs/events.md` renews it", () => {
  const page = readFileSync(join(ROOT, "docs/events.md"), "utf8");
  assertSameText(page, output("schema", "--markdown", "-"));
});

test("a duplicate id fails the build", () => {
  const include = scratch("include");
  cpSync(join(ROOT, "include"), include, { recursive: true });
  const flags = ["-std=gnu23", "-D_GNU_SOURCE", "-fsyntax-only", "-w", `-I${include}`];
  const compile = () => run("cc", [...flags, `-I${ROOT}/src`, `${ROOT}/src/schema/schema.c`]);
  assert.equal(compile().status, 0);
  const table = join(include, "evlog/events.def");
  writeFileSync(table, readFileSync(table, "utf8").replace("EVL_EVENT(212,", "EVL_EVENT(211,"));
  assert.match(compile().stderr, /DUPLICATE_EVENT_ID_211/);
});
