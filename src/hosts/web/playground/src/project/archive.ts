import { zipSync } from "fflate";
import { encode } from "./files.ts";
import type { Version } from "./project.ts";

const quoted = (name: string) =>
  /^[\w.]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;

export const runCommand = (scene: string): string => `lope run ${quoted(scene)}`;

/** A zip of one folder, which holds the files and a note on how to run them. */
export function archive(folder: string, { scene, files }: Version): Uint8Array {
  const note = `Run these files with Lope, from this folder:

    ${runCommand(scene)} --svg picture.svg
    lope-play ${quoted(scene)}
`;
  return zipSync({ [folder]: { ...Object.fromEntries(files), "README.txt": encode(note) } });
}
