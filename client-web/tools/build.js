// Usage: node tools/build.js [FOLDER]
// Builds the package into dist, and into FOLDER the viewer and the modules that the server serves.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

import { generate } from "./generate.js";

const COMMON = { bundle: true, format: "esm", target: "es2022", logLevel: "warning" };
// The library carries its few styles as text, so that a page links no style sheet.
const SCRIPTS = { ...COMMON, loader: { ".css": "text" } };
const LIBRARY = { tickwire: "src/index.ts", "tickwire-three": "src/three/index.ts" };

// The protobuf runtime is bundled, and its licence asks for this.
const NOTICE =
  "/*! Tickwire, MIT. Includes @bufbuild/protobuf: Copyright Buf Technologies, Inc., Apache-2.0, and Copyright 2008 Google Inc., BSD-3-Clause. */";

async function buildPackage() {
  rmSync("dist", { recursive: true, force: true });
  const options = {
    ...SCRIPTS,
    outdir: "dist",
    sourcemap: true,
    banner: { js: NOTICE },
    define: { SERVED_AT: "undefined" },
  };
  await build({ ...options, entryPoints: LIBRARY, minify: true, external: ["three"] });
  await build({
    ...options,
    entryPoints: { node: LIBRARY.tickwire },
    inject: ["tools/node-websocket.js"],
    external: ["ws"],
  });
  copyFileSync("../LICENSE", "dist/LICENSE");
}

/** The modules share chunks by relative paths, so a page needs no import map. */
async function buildServed(folder) {
  const outdir = `${folder}/tickwire`;
  rmSync(outdir, { recursive: true, force: true });
  const entryPoints = { ...LIBRARY, three: "tools/served-three.js", viewer: "viewer/main.ts" };
  const define = { SERVED_AT: "import.meta.url" };
  await build({ ...SCRIPTS, entryPoints, outdir, define, minify: true, splitting: true });
  await build({ ...COMMON, entryPoints: ["viewer/viewer.css"], outdir, minify: true });
  const licences = [NOTICE, readFileSync("../LICENSE"), readFileSync("node_modules/three/LICENSE")];
  writeFileSync(`${outdir}/licences.txt`, licences.join("\n\n"));
  // The second name stays reachable when a game's own index.html is served.
  for (const name of ["index.html", "viewer.html"]) {
    copyFileSync("viewer/index.html", `${folder}/${name}`);
  }
}

generate();
await buildPackage();
if (process.argv[2]) await buildServed(process.argv[2]);
