// Completion: what the program offers, and what the real shells make of it.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { awkward, lines, run, scratch } from "../cli/support/run.ts";
import { commands, INSTALLED, optionsOf, PREFIX, quietly } from "./support/prefix.ts";

const SHARE: string = join(PREFIX, "share");
const HOME: string = scratch("home");
const FOLDER: string = scratch("work");
mkdirSync(HOME);
mkdirSync(join(FOLDER, "fleet"), { recursive: true });
for (const file of ["flat.eventlog", "my app.eventlog", "zebra.eventlog"]) {
  writeFileSync(join(FOLDER, file), "");
}
process.chdir(FOLDER);
Object.assign(process.env, {
  HOME,
  TERM: "xterm",
  PATH: `${join(PREFIX, "bin")}:${process.env.PATH}`,
  XDG_DATA_DIRS: SHARE,
  XDG_CONFIG_HOME: HOME,
  XDG_DATA_HOME: HOME,
});

/** What is typed after "evlog ", and the last word once Tab has been pressed. */
const CASES: readonly (readonly [typed: string, completed: string])[] = [
  ["hots", "hotspots"],
  ["help scr", "scrub"],
  ["--vers", "--version"],
  ["zeb", "zebra.eventlog"],
  ["zebra.eventlog --fail", "--fail-if"],
  ["heap --rev", "--reverse"],
  ["heap --sort sl", "slope"],
  ["heap --sort=sl", "--sort=slope"],
  ["heap --from marker:warm --by mod", "module"],
  ["heap my", "my app.eventlog"],
  ["spans --start 'begin here' --top a", "all"],
  ["export -f spee", "speedscope"],
  ["export --out-dir fl", "fleet"],
  ["export --output=zeb", "--output=zebra.eventlog"],
  ["show --type gc,user_mar", "gc,user_marker"],
  ["show cap", "caps"],
  ["show caps zeb", "zebra.eventlog"],
  ["validate threadr", "threadrun"],
  ["record -- lexgro", "lexgrog"],
  ["record -- ./app zeb", "zebra.eventlog"],
  // Nothing is offered, not even a file.
  ["gc --from zeb", "zeb"],
  ["gc flat.eventlog zeb", "zeb"],
];

function assertCompleted(words: readonly string[]): void {
  const seen = CASES.map(([typed], i) => [typed, words[i]?.replace(/\/$/, "")]);
  assert.deepEqual(seen, CASES);
}

/** In a terminal, it types each case and Tab, and then turns the line into one that is recorded. */
function pressTab(shell: string, setUp: string): string[] {
  const record = scratch("completed");
  const keys = [
    setUp,
    `last_word() { shift $(($# - 1)); echo "$1" >>${record}; }`,
    ...CASES.map(([typed]) => `evlog ${typed}\t\x01last_word `),
    "exit\n",
  ];
  const outcome = run("script", ["-qec", shell, "/dev/null"], Buffer.from(keys.join("\n")));
  assert.equal(outcome.status, 0, outcome.stdout);
  return lines(readFileSync(record, "utf8"));
}

test("bash finds the script, and completes", () => {
  assertCompleted(pressTab("bash --norc", "source /usr/share/bash-completion/bash_completion"));
});

test("zsh finds the script, and completes", () => {
  const setUp = `fpath=(${SHARE}/zsh/*(/) $fpath); bindkey -e; autoload compinit; compinit -uD`;
  assertCompleted(pressTab("zsh --no-rcs", setUp));
});

test("fish finds the script, and completes", () => {
  const script = "for line in $argv; echo (complete --do-complete $line | cut -f 1); end";
  const typed = CASES.map(([text]) => `evlog ${text}`);
  const offered = lines(quietly("fish", "--command", script, ...typed));
  assertCompleted(offered.map((word, i) => word || (typed[i]?.split(" ").at(-1) ?? "")));
});

function offers(...words: readonly string[]): string[] {
  const [, ...offered] = lines(quietly(INSTALLED, "--complete", ...words));
  return offered.map((line) => line.replace(/\t.*/, ""));
}

test("every command and option of the help is offered", () => {
  assert.deepEqual(offers(""), [...commands(), "help"]);
  for (const command of commands()) {
    assert.deepEqual(offers(command, "-"), optionsOf(command));
  }
});

test("the choices that are offered are those that the command takes", () => {
  for (const words of [
    ["heap", "--sort"],
    ["heap", "--by"],
    ["hotspots", "--sort"],
    ["hotspots", "--source"],
    ["ticky", "--sort"],
    ["export", "--format"],
    ["export", "--format", "csv", "--table"],
    ["simulate"],
    ["profile"],
    ["show"],
  ]) {
    const { stderr } = run(INSTALLED, [...words, "nonsense", awkward("plain")]);
    const taken = stderr.match(/Choose from: (.*)/)?.[1]?.split(", ");
    assert.deepEqual(offers(...words, "").sort(), taken?.sort(), `${words.join(" ")}: ${stderr}`);
  }
});

test("any words get an answer", () => {
  const odd = ["", "-", "--", "--=", "-o=", "=", ",", "--type=,", "é"];
  for (const command of ["schema", "record", "merge", "show", "help", "nonsense"]) {
    for (const word of odd) {
      const answer = quietly(INSTALLED, "--complete", command, word, word);
      assert.match(answer, /^(files|folders|programs|nothing)\n/);
    }
  }
});
