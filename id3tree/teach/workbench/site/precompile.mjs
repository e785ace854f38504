// Run by Node.js while the site is built. Only the site's own Python can compile modules for the site.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [runtime, ...packages] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const { default: createPyodideModule } = await import(pathToFileURL(`${runtime}/pyodide.asm.mjs`));
const pyodide = await loadPyodide({ indexURL: `${runtime}/`, createPyodideModule });
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
for (const name of packages) pyodide.unpackArchive(new Uint8Array(readFileSync(`${runtime}/${name}`)), "zip", { extractDir });
pyodide.mountNodeFS("/runtime", runtime);
pyodide.runPython("from id3tree.teach.workbench.build import compile_archives; compile_archives('/runtime')");
