import { unzipSync } from "fflate";
import { EXAMPLES, type Example } from "./catalogue.ts";
import type { Files } from "./files.ts";
import { unpackLink } from "./link.ts";

/** What a project is before any edit: an example, or the contents of a link. */
export interface Origin {
  /** The page's fragment: `example=ID` or `link=PAYLOAD`. */
  address: string;
  example: Example;
  /** The example's own files. */
  stock: Files;
  scene: string;
  files: Files;
}

export const addressOf = (example: Example): string => `example=${example.id}`;
export const HOME = addressOf(EXAMPLES[0]!);
export const LINK = "link=";

function findExample(id: string): Example {
  const example = EXAMPLES.find((example) => example.id === id);
  if (!example) throw new Error(`there is no example named "${id.slice(0, 40)}"`);
  return example;
}

async function fetchFiles(example: Example): Promise<Files> {
  const response = await fetch(`examples/${example.id}.zip`);
  if (!response.ok) throw new Error(`${response.url} gave the status ${response.status}`);
  return new Map(Object.entries(unzipSync(new Uint8Array(await response.arrayBuffer()))));
}

async function fromLink(address: string): Promise<Origin> {
  const carried = await unpackLink(address.slice(LINK.length));
  const example = findExample(carried.example);
  const stock = await fetchFiles(example);
  const files: Files = new Map();
  for (const [name, own] of carried.files) {
    const bytes = own ?? stock.get(name);
    if (!bytes) throw new Error(`it needs "${name}", which the example no longer has`);
    files.set(name, bytes);
  }
  return { address, example, stock, scene: carried.scene, files };
}

export async function loadOrigin(address: string): Promise<Origin> {
  if (address.startsWith(LINK)) return fromLink(address);
  const example = findExample(address.replace(/^example=/, ""));
  const files = await fetchFiles(example);
  return { address: addressOf(example), example, stock: files, scene: example.scene, files };
}
