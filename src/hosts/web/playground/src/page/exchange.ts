// Files into the page and out of it: drops, links and downloads.
import { archive, runCommand } from "../project/archive.ts";
import { useAsAnimal, useAsLevel } from "../project/assets.ts";
import { namesake, safeName } from "../project/files.ts";
import { packLink } from "../project/link.ts";
import { LINK } from "../project/origin.ts";
import type { Project } from "../project/project.ts";
import { inspectFile } from "../simulation/runner.ts";
import { ask } from "./dialog.ts";
import { byId, element } from "./dom.ts";
import { toast } from "./hud.ts";

const LARGEST_FILE = 100e6; // bytes
const [ANIMAL, LEVEL] = ["Use as the animal", "Use as the level"];

export async function share({ origin, scene, files }: Project): Promise<void> {
  const url = new URL(location.href);
  url.hash = LINK + (await packLink(origin.example.id, scene, files, origin.stock));
  const text = "The link itself holds your files as they are now. Nothing is uploaded.";
  // A page that is not served by HTTPS has no clipboard, and the field serves instead.
  const choices = isSecureContext ? ["Copy"] : [];
  const { choice } = await ask({
    title: "Link",
    text,
    choices,
    dismiss: "Close",
    field: { value: url.href },
  });
  if (!choice) return;
  await navigator.clipboard.writeText(url.href);
  toast("The link is copied.");
}

export function download(project: Project): void {
  const folder = `lope-${project.origin.example.folder}`;
  const zip = new Blob([archive(folder, project) as BlobPart], { type: "application/zip" });
  const href = URL.createObjectURL(zip);
  element("a", { href, download: `${folder}.zip` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  toast(`Unpack ${folder}.zip, and there: ${runCommand(project.scene)}`);
}

/** Asks what the file is for, and returns the script that now names it. */
export async function useFile(project: Project, file: File): Promise<string | undefined> {
  const [, stem, extension] = /^(.*)(\.(?:glb|gltf|obj))$/is.exec(file.name) ?? [];
  if (!extension) throw new Error("It is not a .glb, .gltf or .obj file.");
  if (file.size > LARGEST_FILE) throw new Error("It is larger than 100 MB.");
  const wanted = safeName(stem!, extension.toLowerCase());
  const existing = namesake(project.files, wanted);
  const name = existing ?? wanted;
  const bytes = new Uint8Array(await file.arrayBuffer());
  toast(`Reading ${name}…`);
  const { animal, level } = await inspectFile(name, bytes).finally(() => toast(""));
  if (animal.fault && level.fault) throw new Error(level.fault);
  const notes = [
    animal.fault
      ? `It cannot be the animal: ${animal.fault}`
      : "Lope has found its legs, so it can be the animal.",
    level.fault && `It cannot be the level: ${level.fault}`,
    existing && "It replaces the file of that name.",
  ];
  const choices = [...(animal.fault ? [] : [ANIMAL]), ...(level.fault ? [] : [LEVEL])];
  const { choice } = await ask({ title: name, text: notes.filter(Boolean).join("\n\n"), choices });
  if (choice === ANIMAL) return useAsAnimal(project, name, bytes);
  return choice && useAsLevel(project, name, bytes, level.start!);
}

/** Calls `take` for each file that is dropped on the page, or picked. */
export function onFiles(take: (file: File) => Promise<void>): void {
  const picker = byId<HTMLInputElement>("picker");
  const takeAll = async (files: File[]) => {
    for (const file of files) await take(file);
  };
  const hasFiles = (event: DragEvent) => !!event.dataTransfer?.types.includes("Files");
  byId("pick").onclick = () => picker.click();
  picker.onchange = () => {
    void takeAll([...picker.files!]);
    picker.value = "";
  };
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    byId("drop").hidden = false;
  });
  addEventListener("dragleave", () => (byId("drop").hidden = true));
  addEventListener("drop", (event) => {
    byId("drop").hidden = true;
    if (!hasFiles(event)) return;
    event.preventDefault();
    void takeAll([...event.dataTransfer!.files]);
  });
}
