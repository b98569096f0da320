// An installed evlog: the one in $EVLOG_PREFIX, or else the build's, in a folder of the test's own.
import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { BUILD, lines, run, scratch } from "../../cli/support/run.ts";

/** The output of a program that has to succeed, with nothing on standard error. */
export function quietly(program: string, ...args: readonly string[]): string {
  const outcome = run(program, args);
  assert.deepEqual([outcome.status, outcome.stderr], [0, ""], `${program}: ${outcome.stdout}`);
  return outcome.stdout;
}

/** It is moved afterwards, so that a file that names the prefix fails. */
function install(): string {
  const [first, moved] = [scratch("first"), scratch("prefix")];
  quietly("cmake", "--install", BUILD, "--prefix", first);
  renameSync(first, moved);
  return moved;
}

export const PREFIX: string = process.env.EVLOG_PREFIX ?? install();
export const INSTALLED: string = join(PREFIX, "bin/evlog");

function helpSection(title: string, ...command: readonly string[]): string[] {
  const help = quietly(INSTALLED, ...command, "--help");
  return lines(help.split(`\n${title}\n`)[1]?.split("\n\n")[0] ?? "");
}

export function commands(): string[] {
  const names = helpSection("Commands").flatMap((line) => line.match(/(?<=^ {2})\S+/) ?? []);
  assert.ok(names.includes("summary"));
  return names;
}

export function optionsOf(command: string): string[] {
  const section = helpSection("Options", command);
  return section.flatMap((line) => line.match(/(?<=^ {2}(?:-., )?)--\S+/) ?? []);
}

export function examplesOf(command: string): string[] {
  return helpSection("Examples", command).map((line) => line.trim());
}
