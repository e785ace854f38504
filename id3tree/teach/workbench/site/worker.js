// Runs Python, away from the page so that the page never freezes. All that it loads comes from the site's own folder.

const site = self.name;
const runtime = `${site}runtime/`;
const WASM = "pyodide.asm.wasm";
const STANDARD_LIBRARY = "python_stdlib.zip";

async function get(url) {
  const response = await fetch(url, { cache: "no-cache" }); // a rebuilt site must not meet last term's files
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response;
}

/** Import a script by way of a blob, whatever type its host gives it. */
async function imported(name) {
  const script = new Blob([await (await get(runtime + name)).text()], { type: "text/javascript" });
  return import(URL.createObjectURL(script));
}

/** The large files by name, with word of the progress. */
async function download(names, sizes) {
  const total = names.reduce((sum, name) => sum + sizes[name], 0);
  let loaded = 0;
  async function one(name) {
    const [reader, chunks] = [(await get(runtime + name)).body.getReader(), []];
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      chunks.push(read.value);
      loaded += read.value.length;
      postMessage({ progress: { stage: "fetching", share: loaded / total } });
    }
    return [name, await new Blob(chunks).arrayBuffer()];
  }
  return new Map(await Promise.all(names.map(one)));
}

async function start() {
  const { packages, bytes } = await (await get(`${site}manifest.json`)).json();
  const files = await download([WASM, STANDARD_LIBRARY, ...packages], bytes);
  postMessage({ progress: { stage: "starting" } });

  // Pyodide fetches two of those itself. Hand them over, with the type that it insists on and many hosts do not send.
  const fromHost = self.fetch;
  self.fetch = async (url, options) => {
    const file = files.get(String(url).replace(runtime, ""));
    return file ? new Response(file, { headers: { "Content-Type": "application/wasm" } }) : fromHost(url, options);
  };
  const { loadPyodide } = await imported("pyodide.mjs");
  const { default: createPyodideModule } = await imported("pyodide.asm.mjs");
  const pyodide = await loadPyodide({ indexURL: runtime, packageBaseUrl: runtime, createPyodideModule });
  self.fetch = fromHost;

  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of packages) pyodide.unpackArchive(files.get(name), "zip", { extractDir });
  postMessage({ progress: { stage: "importing" } });
  return pyodide.runPython("from id3tree.teach.workbench.engine import Engine; Engine().answer");
}

/**
 * Graphviz has no fonts here, and guesses widths from its own tables. Chinese text, or a stand-in for Arial, would overrun
 * its box. So the picture is laid out for Verdana, which is wide, and then given back its own fonts.
 */
async function drawn(dot) {
  const graphviz = await (await (viz ??= imported("viz.js"))).instance();
  const [setting, quoted, bare] = dot.match(/fontname=(?:"([^"]*)"|(\w+))/);
  const svg = graphviz.renderString(dot.replaceAll(setting, "fontname=Verdana"), { format: "svg" });
  return svg.replaceAll('font-family="Verdana"', `font-family="${quoted ?? bare}"`);
}

let viz;
const started = start();

self.onmessage = async ({ data: { id, request } }) => {
  try {
    const answer = JSON.parse((await started)(JSON.stringify(request)));
    if (answer.file?.name.endsWith(".svg")) answer.file.text = await drawn(answer.file.text);
    postMessage({ id, answer });
  } catch (error) {
    console.error(error);
    postMessage({ id, answer: { failure: String(error.message ?? error).trim().split("\n").at(-1) } });
  }
};
