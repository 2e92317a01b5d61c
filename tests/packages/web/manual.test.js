// The JavaScript in docs/web.md is run in order, as one module. `//> text` is a line that it prints.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { fromProject } from "./kit.js";

test("the manual's code prints what it says", () => {
  const blocks = [...String(fromProject("docs/web.md")).matchAll(/^```js\n(.*?)^```/gms)];
  const code = blocks.map(([, block]) => block).join("\n");
  writeFileSync("manual.js", code);
  const printed = execFileSync(process.execPath, ["manual.js"], { encoding: "utf8" });
  assert.deepEqual(printed.trim().split("\n"), code.match(/(?<=\/\/> ).*/g));
});
