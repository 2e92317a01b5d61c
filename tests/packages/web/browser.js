// Chromium, and a server on this machine for it to load files from.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { preview } from "vite";

const QUIET = ["quic", "background-networking", "component-update", "sync"];

/** It draws WebGL in software. CHROMIUM names another browser than the one on the PATH. */
export function launch() {
  const onPath = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" });
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath().trim(),
    args: [
      ...QUIET.map((feature) => `--disable-${feature}`),
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
    ],
  });
}

/** Serves a folder's files as they are. The `url` ends with a slash. */
export async function serve(folder) {
  const server = await preview({
    configFile: false,
    logLevel: "silent",
    appType: "mpa",
    build: { outDir: folder },
    preview: { host: "127.0.0.1", port: 0 },
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
