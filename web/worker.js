// Runs the library on Pyodide, off the page's thread. transport.js sends it one request at a time.

import { loadPyodide } from "./pyodide.mjs";

async function fetched(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} is missing`);
  return response;
}

async function load() {
  const names = (await (await fetched("archives.txt")).text()).split("\n");
  let done = 0;
  const counted = (result) => {
    postMessage({ progress: ++done / (names.length + 2) });
    return result;
  };
  const archiveOf = async (name) => counted(await (await fetched(name)).arrayBuffer());
  const [python, ...archives] = await Promise.all([
    loadPyodide().then(counted),
    ...names.map(archiveOf),
  ]);
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) python.unpackArchive(archive, "zip", { extractDir });
  python.pyimport("matmul");
  return counted(python.pyimport("mazeway.playground.browser").answer);
}

const loading = load();

onmessage = async ({ data: { action, body } }) => {
  try {
    const answer = await loading;
    const result = answer(action, new Uint8Array(await body.arrayBuffer()));
    const [isError, bytes] = result.toJs();
    result.destroy();
    if (isError) postMessage({ error: JSON.parse(new TextDecoder().decode(bytes)) });
    else postMessage({ packet: bytes.buffer }, [bytes.buffer]);
  } catch (error) {
    postMessage({ error: { message: `mazeway cannot run here: ${error.message}` } });
  }
};
