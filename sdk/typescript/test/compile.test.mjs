import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const sdk = fileURLToPath(new URL("..", import.meta.url));
const tools = process.env.PARAPH_NODE_MODULES ?? assert.fail("Run this test with scripts/typescript-sdk test.");

test("the README's snippets, the example and types.ts compile against the built package", async (t) => {
  const project = await mkdtemp(join(tmpdir(), "paraph-"));
  t.after(() => rm(project, { recursive: true }));
  for (const name of ["package.json", "dist"]) {
    await cp(join(sdk, name), join(project, "node_modules/paraph", name), { recursive: true });
  }
  await cp(join(sdk, "test/types.ts"), join(project, "types.mts"));
  await cp(join(sdk, "examples/send.mjs"), join(project, "send.mjs"));
  const snippets = [...(await readFile(join(sdk, "README.md"), "utf8")).matchAll(/^```ts\n(.*?)^```/gms)];
  assert.ok(snippets.length > 0);
  for (const [i, [, code]] of snippets.entries()) await writeFile(join(project, `readme-${i + 1}.mts`), code);
  const compilerOptions = {
    strict: true,
    noEmit: true,
    checkJs: true,
    skipDefaultLibCheck: true,
    module: "nodenext",
    typeRoots: [join(tools, "@types")],
    types: ["node"],
  };
  await writeFile(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions }));

  const { status, stdout } = spawnSync(join(tools, ".bin/tsc"), { cwd: project, encoding: "utf8" });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "" });
});
