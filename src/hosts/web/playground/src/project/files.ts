/** A project's files, by name. There are no folders. */
export type Files = Map<string, Uint8Array>;

export const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
export const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export const isScript = (name: string): boolean => name.endsWith(".lua");

export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  if (a === b) return true;
  return !!a && !!b && a.length === b.length && a.every((byte, index) => byte === b[index]);
}

/** The names of the files that differ, or that only one side has. */
export function differences(a: Files, b: Files): string[] {
  const names = new Set([...a.keys(), ...b.keys()]);
  return [...names].filter((name) => !sameBytes(a.get(name), b.get(name)));
}

const LONGEST_NAME = 100; // bytes
const FORBIDDEN = /[<>:"/\\|?*\p{Cc}\p{Cs}]/gu;
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)\./i;

/** Refuses a name that could not be unpacked from a zip on every system. */
export function checkName(name: string): void {
  if (name.match(FORBIDDEN)) throw new Error(`A file's name cannot hold any of < > : " / \\ | ? *`);
  if (encode(name).length > LONGEST_NAME)
    throw new Error(`A file's name may be at most ${LONGEST_NAME} bytes long.`);
  if (!/^[^.-].*\.(lua|glb|gltf|obj)$/s.test(name) || DEVICE.test(name))
    throw new Error(`"${name}" cannot be a file's name. Use one such as "trot.lua".`);
}

/** The nearest name that `checkName` accepts. */
export function safeName(stem: string, extension: string): string {
  const letters = [...stem.replace(FORBIDDEN, "_").replace(/^[.-]+/, "")].slice(0, LONGEST_NAME);
  while (encode(letters.join("") + extension).length > LONGEST_NAME - 10) letters.pop();
  const name = (letters.join("") || "file") + extension;
  return DEVICE.test(name) ? `_${name}` : name;
}

/** The file that has this name where case does not count, as on Windows and macOS. */
export function namesake(files: Map<string, unknown>, name: string): string | undefined {
  return [...files.keys()].find((other) => other.toLowerCase() === name.toLowerCase());
}

export function freeName(files: Files, stem: string, extension: string): string {
  let name = stem + extension;
  for (let number = 2; namesake(files, name); number++) name = `${stem}_${number}${extension}`;
  return name;
}

/** A scene, and every file whose name is in a string of it or of those files. */
export function filesNamedFrom(scene: string, files: Files): Set<string> {
  const found = new Set([scene]);
  for (const name of found) {
    const bytes = files.get(name);
    if (!bytes || !isScript(name)) continue;
    for (const [, , text = ""] of decode(bytes).matchAll(/--.*|(["'])(.*?)\1/g))
      for (const named of [text, `${text}.lua`]) if (files.has(named)) found.add(named);
  }
  return found;
}
