// A Python for the page's own jobs, apart from the notebooks' kernels. It starts when first needed.

const address = (path) => new URL(path, import.meta.url).href;

// Returns a function that fetches one of this script's functions by name.
export function python(script, allPackages = false) {
  let started;
  async function start() {
    const { loadPyodide } = await import(address("../pyodide/pyodide.mjs"));
    const pyodide = await loadPyodide();
    if (allPackages) await pyodide.loadPackage(Object.keys(pyodide.lockfile.packages), { messageCallback() {} });
    pyodide.runPython(await (await fetch(address(script))).text());
    return pyodide;
  }
  return async (name) => {
    started ??= start().catch((error) => {
      started = undefined;
      throw error;
    });
    return (await started).globals.get(name);
  };
}
