// Bundles web/ into main.js and main.css, in the folder that is the argument.
import { build } from "esbuild";

await build({
  entryPoints: ["web/main.tsx"],
  outdir: process.argv[2],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2024",
  legalComments: "eof",
  logLevel: "warning",
});
