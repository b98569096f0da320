// The installed libraries, as another project finds and links them.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { lines, run, scratch } from "../cli/support/run.ts";
import { INSTALLED, PREFIX, quietly } from "./support/prefix.ts";

const LIB: string = join(PREFIX, "lib");
const EXAMPLES: string = join(PREFIX, "share/doc/evlog/examples");
process.env.PKG_CONFIG_PATH = join(LIB, "pkgconfig");

function dynamicEntries(file: string, tag: string): string[] {
  const entries = lines(quietly("readelf", "--dynamic", file)).filter((line) => line.includes(tag));
  return entries.map((line) => line.replace(/.*\[(.*)\]/, "$1"));
}

function symbols(file: string, which: string): string[] {
  const names = lines(quietly("nm", which, "--defined-only", "--just-symbols", file));
  assert.ok(names.length > 10, file);
  return names;
}

/** One example writes a log, which the other and the program then read. */
function assertExamplesWork(folder: string, isShared: boolean): void {
  const [writer, reader, log] = ["scheduler", "count_stops", "log"].map((name) =>
    join(folder, name),
  ) as [string, string, string];
  assert.equal(dynamicEntries(writer, "NEEDED").includes("libevlog-writer.so.0"), isShared);
  assert.equal(dynamicEntries(reader, "NEEDED").includes("libevlog.so.0"), isShared);
  quietly(writer, log);
  assert.match(quietly(reader, log), /^\d+ stops on an MVar$/m);
  assert.equal(JSON.parse(quietly(INSTALLED, "info", "--json", log)).complete, true);
}

for (const name of ["evlog", "evlog-writer"]) {
  const [shared, archive] = [join(LIB, `lib${name}.so`), join(LIB, `lib${name}.a`)];

  test(`lib${name}.so has a soname, and exports only evl_ names of the headers`, () => {
    assert.deepEqual(dynamicEntries(shared, "SONAME"), [`lib${name}.so.0`]);
    const include = join(PREFIX, "include");
    const headers = ["evlog.h", "writer.h"].map((header) => join(include, "evlog", header));
    const words = quietly("cc", "-std=c23", "-E", `-I${include}`, ...headers).match(/\bevl_\w+/g);
    assert.deepEqual(new Set(symbols(shared, "--dynamic")).difference(new Set(words)), new Set());
  });

  test(`lib${name}.a defines only evl_ names, and has nothing for one compiler only`, () => {
    // Every object with probes has a weak _.stapsdt.base, which the linker merges.
    const strangers = symbols(archive, "--extern-only").filter(
      (symbol) => !/^evl_|^_\.stapsdt\.base$/.test(symbol),
    );
    assert.deepEqual(strangers, []);
    assert.doesNotMatch(quietly("readelf", "--sections", "--wide", archive), /\.gnu\.lto_/);
  });
}

test("the writer needs only libc, and nothing searches the build's folders", () => {
  const writer = join(LIB, "libevlog-writer.so");
  const needed = dynamicEntries(writer, "NEEDED").filter((name) => !name.startsWith("ld-"));
  assert.deepEqual(needed, ["libc.so.6"]);
  for (const file of [writer, join(LIB, "libevlog.so"), INSTALLED]) {
    assert.deepEqual(dynamicEntries(file, "PATH"), [], file);
  }
});

for (const isShared of [true, false]) {
  const kind = isShared ? "shared" : "static";

  test(`pkg-config builds the examples with the ${kind} libraries`, () => {
    const folder = scratch("pkg-config");
    mkdirSync(folder);
    for (const [example, name] of [
      ["scheduler", "evlog-writer"],
      ["count_stops", "evlog"],
    ] as const) {
      const asked = ["--cflags", "--libs", ...(isShared ? [] : ["--static"]), name];
      const given = quietly("pkg-config", ...asked).match(/\S+/g) ?? [];
      const flags = isShared
        ? [...given, `-Wl,-rpath,${LIB}`]
        : given.map((flag) => (flag === `-l${name}` ? `-l:lib${name}.a` : flag));
      quietly("cc", join(EXAMPLES, `${example}.c`), ...flags, "-o", join(folder, example));
    }
    assertExamplesWork(folder, isShared);
  });

  test(`find_package builds the examples with the ${kind} libraries, by another compiler`, () => {
    const folder = scratch("cmake");
    const settings = [
      `-DCMAKE_PREFIX_PATH=${PREFIX}`,
      `-DBUILD_SHARED_LIBS=${isShared}`,
      "-DCMAKE_C_COMPILER=clang-22",
    ];
    quietly("cmake", "-S", EXAMPLES, "-B", folder, "-G", "Ninja", ...settings);
    quietly("cmake", "--build", folder);
    assertExamplesWork(folder, isShared);
  });
}

test("the program, pkg-config and CMake agree on the version, and a later one is not found", () => {
  const version = quietly(INSTALLED, "--version").replace("evlog ", "");
  assert.equal(quietly("pkg-config", "--modversion", "evlog", "evlog-writer"), version.repeat(2));

  const folder = scratch("later");
  mkdirSync(folder);
  writeFileSync(
    join(folder, "CMakeLists.txt"),
    "cmake_minimum_required(VERSION 4.4)\nproject(later NONE)\nfind_package(evlog 99 REQUIRED)\n",
  );
  const outcome = run("cmake", ["-S", folder, "-B", folder, `-DCMAKE_PREFIX_PATH=${PREFIX}`]);
  assert.equal(outcome.status, 1);
  assert.ok(outcome.stderr.includes(`version: ${version.trim()}`), outcome.stderr);
});

test("the copyright file has the licences of what is built in", () => {
  const folder = join(PREFIX, "share/doc/evlog");
  assert.ok(readdirSync(join(folder, "docs")).includes("install.md"));
  const text = readFileSync(join(folder, "copyright"), "utf8");
  assert.ok(text.includes(readFileSync(join(folder, "LICENSE"), "utf8")));
  for (const holder of ["Jason Miller", "Mike Bostock", "Tim Kientzle", "Yann Collet", "Benson"]) {
    assert.ok(text.includes(holder), holder);
  }
  assert.match(text, /^libsqlite3\.a, from/m);
});
