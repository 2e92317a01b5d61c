// A link carries a project in its fragment, which no server sees: JSON, gzipped, in base64url.
// gzip's checksum shows any damage.
import { Base64 } from "js-base64";
import { checkName, decode, encode, type Files, isScript, namesake, sameBytes } from "./files.ts";

const LONGEST_LINK = 500_000; // characters
const MOST_UNPACKED = 8_000_000; // bytes
const MOST_FILES = 200;

export interface Carried {
  example: string;
  scene: string;
  /** Null stands for the example's own model or level of that name. */
  files: Map<string, Uint8Array | null>;
}

const TOO_LARGE = "The files are too large for a link. Download them, and send the zip.";

async function pipe(bytes: Uint8Array, through: GenericTransformStream): Promise<Uint8Array> {
  let size = 0;
  const bound = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      size += chunk.length;
      if (size > MOST_UNPACKED) throw new RangeError("it unpacks to more than 8 MB");
      next.enqueue(chunk);
    },
  });
  const reader = new Blob([bytes as BlobPart]).stream().pipeThrough(through).pipeThrough(bound);
  const chunks: BlobPart[] = [];
  await reader.pipeTo(
    new WritableStream({ write: (chunk) => void chunks.push(chunk as BlobPart) }),
  );
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** Every script is carried, so a link outlives changes to the example. */
export async function packLink(example: string, scene: string, files: Files, stock: Files) {
  const own = [...files].filter(
    ([name, bytes]) => isScript(name) || !sameBytes(bytes, stock.get(name)),
  );
  const size = own.reduce((sum, [, bytes]) => sum + bytes.length, 0);
  if (size > MOST_UNPACKED || files.size > MOST_FILES) throw new Error(TOO_LARGE);
  const contents: Record<string, string | null> = Object.fromEntries([
    ...[...files.keys()].map((name) => [name, null]),
    ...own.map(([name, bytes]) => [
      name,
      isScript(name) ? decode(bytes) : Base64.fromUint8Array(bytes),
    ]),
  ]);
  const json = encode(JSON.stringify({ version: 1, example, scene, files: contents }));
  if (json.length > MOST_UNPACKED) throw new Error(TOO_LARGE);
  const payload = Base64.fromUint8Array(await pipe(json, new CompressionStream("gzip")), true);
  if (payload.length > LONGEST_LINK) throw new Error(TOO_LARGE);
  return payload;
}

async function readJson(payload: string): Promise<Record<string, unknown>> {
  if (payload.length > LONGEST_LINK) throw new Error("it is longer than 500,000 characters");
  try {
    const json = await pipe(Base64.toUint8Array(payload), new DecompressionStream("gzip"));
    return { ...JSON.parse(decode(json)) };
  } catch (cause) {
    if (cause instanceof RangeError) throw cause;
    throw new Error("it is damaged or cut short. Ask for it again", { cause });
  }
}

export async function unpackLink(payload: string): Promise<Carried> {
  const { version, example, scene, files } = await readJson(payload);
  if (version !== 1) throw new Error("it is from another version of the playground");
  const entries = Object.entries(files ?? {});
  if (entries.length > MOST_FILES) throw new Error(`it has more than ${MOST_FILES} files`);
  const carried: Carried["files"] = new Map();
  for (const [name, content] of entries) {
    checkName(name);
    if (namesake(carried, name)) throw new Error(`it has two files named "${name}"`);
    if (content === null) carried.set(name, null);
    else if (typeof content !== "string") throw new Error(`its file "${name}" is damaged`);
    else carried.set(name, isScript(name) ? encode(content) : Base64.toUint8Array(content));
  }
  if (
    typeof example !== "string" ||
    typeof scene !== "string" ||
    !isScript(scene) ||
    !carried.has(scene)
  )
    throw new Error("it has no scene");
  return { example, scene, files: carried };
}
