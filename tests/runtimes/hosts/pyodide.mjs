// Runs the conformance script in Pyodide.
// Usage: node pyodide.mjs PYODIDE_DIRECTORY REPOSITORY_ROOT
import { pathToFileURL } from "node:url";

const [pyodideDirectory, repositoryRoot] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodideDirectory}/pyodide.mjs`));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/project", repositoryRoot);
pyodide.runPython(`
import runpy, sys
sys.dont_write_bytecode = True
sys.argv = ["conformance.py", "/tmp/model.json"]
runpy.run_path("/project/tests/runtimes/conformance.py")
`);
