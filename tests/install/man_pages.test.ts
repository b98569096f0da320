// The installed man pages, as man shows them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { commands, examplesOf, INSTALLED, optionsOf, PREFIX, quietly } from "./support/prefix.ts";

process.env.MANPATH = join(PREFIX, "share/man");
process.env.MANWIDTH = "120";

/** Any warning of roff's fails the test. */
function page(name: string): string {
  return quietly("man", "--warnings=w", "--pager=cat", "1", name);
}

test("evlog(1) has every command, the exit codes and the version", () => {
  const text = page("evlog");
  for (const command of commands()) {
    assert.match(text, new RegExp(`^ {7}${command}\\s`, "m"));
  }
  assert.match(text, /^EXIT STATUS\n +0 +Done/m);
  assert.match(text, /^ +\.\/app \+RTS -l -RTS$/m);
  assert.ok(text.includes(quietly(INSTALLED, "--version").trim()));
});

test("each command's page has its options, and examples that can be copied", () => {
  for (const command of commands()) {
    const text = page(`evlog-${command}`);
    const options = text.split("\nOPTIONS\n")[1]?.match(/(?<=^ {7}(?:-., )?)--\S+/gm);
    assert.deepEqual(options, optionsOf(command), command);
    const examples = text.split("\nEXAMPLES\n")[1]?.split("\n\n")[0]?.split("\n");
    assert.deepEqual(
      examples?.map((line) => line.trim()),
      examplesOf(command),
    );
  }
});

test("whatis can index a page", () => {
  const path = quietly("man", "--where", "evlog-sparks-csv").trim();
  assert.match(quietly("lexgrog", path), /: "evlog-sparks-csv - \w/);
});
