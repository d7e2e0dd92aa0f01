"""The browser client. Its TypeScript is bundled into `static/` when the package is built."""
