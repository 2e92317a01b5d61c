// The user's changes, in IndexedDB. Each file has a record of its own under its project's address,
// so neither a link nor another tab overwrites files that it has not changed.
import { createStore, del, delMany, getMany, keys, set } from "idb-keyval";

/** A file's bytes, or null for a deleted one. Under SCENE, the bytes of the scene's name. */
export type Change = Uint8Array | null;
export const SCENE = "";

type Key = [address: string, name: string];

const store = createStore("lope-playground", "changes");
const tabs = new BroadcastChannel("lope-playground");

const keysOf = async (address: string) =>
  (await keys<Key>(store)).filter((key) => key[0] === address);

export async function loadChanges(address: string): Promise<Map<string, Change>> {
  const found = await keysOf(address);
  const values = await getMany<Change>(found, store);
  return new Map(found.map(([, name], index) => [name, values[index] ?? null]));
}

/** Undefined puts the original back. */
export async function saveChange(address: string, name: string, change: Change | undefined) {
  await (change === undefined ? del([address, name], store) : set([address, name], change, store));
  tabs.postMessage(address);
}

export async function forgetChanges(address: string): Promise<void> {
  await delMany(await keysOf(address), store);
  tabs.postMessage(address);
}

export async function changedAddresses(): Promise<Set<string>> {
  return new Set((await keys<Key>(store)).map(([address]) => address));
}

export function onChangeInAnotherTab(listener: (address: string) => void): void {
  tabs.addEventListener("message", (event: MessageEvent<string>) => listener(event.data));
}
