"""The engine: this package, run by Pyodide in a browser's Web Worker."""
