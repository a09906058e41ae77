// Builds dist/tfwire.vsix. The only argument is its version, which a release takes from its tag.
import { cp, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

await rm("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.cjs",
  bundle: true,
  external: ["vscode"],
  platform: "node",
  target: "node20",
  metafile: true,
});

// The licences of the bundled packages ask that their text goes with each copy.
const bundled = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
);
let notices = "";
for (const dir of [...bundled].sort()) {
  const licence = (await readdir(dir)).find((name) => /^licen[cs]e/i.test(name));
  if (licence === undefined) {
    throw new Error(`${dir} has no licence file`);
  }
  notices += `${dir.replace(/^.*node_modules\//, "")}\n\n${await readFile(join(dir, licence), "utf8")}\n\n`;
}
await writeFile("dist/NOTICES.txt", notices);
await cp("../../LICENSE", "dist/LICENSE.txt");

await createVSIX({
  packagePath: "dist/tfwire.vsix",
  version: process.argv[2],
  updatePackageJson: false,
  dependencies: false,
  skipLicense: true,
});
