#!/usr/bin/env node
// Serves the built page on this machine only. Usage: eigenfaces [PORT]
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

const asked = process.argv[2] ?? process.env.PORT ?? "5173";
if (!/^\d+$/.test(asked) || Number(asked) > 65_535) {
  console.error("Usage: eigenfaces [PORT]");
  process.exit(asked === "--help" ? 0 : 1);
}

const server = createServer(sirv(fileURLToPath(new URL("../dist", import.meta.url)), { dev: true }));
server.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
  // Moving to another port unasked would hide the gallery, which the browser keeps by port.
  console.error(
    error.code === "EADDRINUSE" ? `Port ${asked} is in use. Set PORT to another, or stop what uses it.` : error.message,
  );
  process.exit(1);
});
server.listen(Number(asked), "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`eigenfaces is at http://localhost:${port}/ (Ctrl+C stops it)`);
});
