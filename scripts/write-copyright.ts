// write-copyright.ts OUT FILE...: evlog's licence, then those of the code that is built into it.
// Each FILE is a static library or a header of the system. The page's modules are found here.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

function section(title: string, text: string): string {
  return `${title}\n${"=".repeat(title.length)}\n\n${text.trim()}\n`;
}

function manifestOf(name: string): { version: string; dependencies?: Record<string, string> } {
  return JSON.parse(readFileSync(join("node_modules", name, "package.json"), "utf8"));
}

async function bundledModules(): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: ["web/main.tsx"],
    outdir: "unwritten",
    write: false,
    bundle: true,
    metafile: true,
  });
  const names = new Set(
    Object.keys(metafile.inputs).flatMap(
      (path) => path.match(/(?<=node_modules\/)(?:@[^/]+\/)?[^/]+/) ?? [],
    ),
  );
  // A module may come with its own dependencies already bundled.
  for (const name of names) {
    for (const dependency of Object.keys(manifestOf(name).dependencies ?? {})) {
      names.add(dependency);
    }
  }
  return [...names].sort();
}

function moduleSection(name: string): string {
  const folder = join("node_modules", name);
  const { version } = manifestOf(name);
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) {
    throw new Error(`${folder} has no licence file`);
  }
  return section(`${name} ${version}, in the page`, readFileSync(join(folder, licence), "utf8"));
}

function systemSection(file: string): string {
  const paths = ["include", "include/*-gnu", "lib/*-gnu"].map((folder) => `/usr/${folder}/${file}`);
  const found = spawnSync("dpkg-query", ["--search", ...paths], { encoding: "utf8" });
  const owner = found.stdout?.split(":")[0];
  const notice = `/usr/share/doc/${owner}/copyright`;
  if (!owner || !existsSync(notice)) {
    console.warn(`warning: no Debian package has the licence of ${file}; add it if you distribute`);
    return section(file, "Its licence was not on the machine that built this.");
  }
  return section(`${file}, from Debian's ${owner}`, readFileSync(notice, "utf8"));
}

const [out = "copyright", ...systemFiles] = process.argv.slice(2);
const sections: string[] = [
  section("evlog", readFileSync("LICENSE", "utf8")),
  "Parts of the following are built into evlog, and are under their own licences.\n",
  ...(await bundledModules()).map(moduleSection),
  ...systemFiles.map(systemSection),
];
writeFileSync(out, sections.join("\n\n"));
