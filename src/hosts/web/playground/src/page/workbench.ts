// The right half of the page: the files, the editor, the errors and the output.
import { Editor } from "../editor/editor.ts";
import { checkName, decode, encode, freeName, isScript, namesake } from "../project/files.ts";
import type { Project } from "../project/project.ts";
import type { Message, Problem } from "../simulation/protocol.ts";
import { ask } from "./dialog.ts";
import { byId, element, setText } from "./dom.ts";

const MOST_OUTPUT = 200; // lines

const behaviourNamed = (
  name: string,
) => `-- To use this, add "${name}" to the list of behaviours in a tuning.

return {
  update = function(mover, dt, params, state)
    lope.plot("lean", mover.lean)
  end,
}
`;

export class Workbench {
  readonly editor = new Editor(byId("editor"), (name, text) =>
    this.project?.write(name, encode(text)),
  );
  private project?: Project;
  private current = "";
  private problems: Problem[] = [];
  /** What the tabs show. They are made again only when it changes. */
  private tabsKey = "";

  constructor() {
    byId("add").onclick = () => this.addFile();
    byId("delete").onclick = () => this.deleteFile();
    byId("make-scene").onclick = () => {
      this.project?.setScene(this.current);
      this.editor.focus();
    };
  }

  open(project: Project): void {
    const { tuning = "" } = project.origin.example;
    this.project = project;
    this.editor.forget();
    this.select(project.files.has(tuning) ? tuning : project.scene);
  }

  select(name: string): void {
    this.current = name;
    this.refresh();
  }

  /** Call it after any change of the project. */
  refresh(): void {
    const project = this.project!;
    if (!project.files.has(this.current)) this.current = project.scene;
    const name = this.current;
    const bytes = project.files.get(name) ?? new Uint8Array();
    byId("editor").hidden = !isScript(name);
    byId("binary").hidden = isScript(name);
    setText(
      "binary",
      `${name} has ${Math.ceil(bytes.length / 1000)} kB. To replace it, drop a file of the same name on this page.`,
    );
    if (isScript(name)) this.editor.open(name, decode(bytes));
    byId("make-scene").hidden =
      name === project.scene ||
      !isScript(name) ||
      !/function\s*\(\s*world\s*\)/.test(decode(bytes));
    byId("delete").hidden = name === project.scene;
    byId<HTMLButtonElement>("reset").disabled = !project.edited;
    this.showTabs();
  }

  private showTabs(): void {
    const { files, scene } = this.project!;
    const rank = (name: string) => (name === scene ? 0 : isScript(name) ? 1 : 2);
    const names = [...files.keys()].sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
    const key = JSON.stringify([names, this.current, this.problems]);
    if (key === this.tabsKey) return;
    this.tabsKey = key;
    const tabs = byId("tabs");
    const focused = tabs.querySelector<HTMLButtonElement>(":focus")?.value;
    const buttons = names.map((name) => this.makeTab(name, name === scene));
    tabs.replaceChildren(...buttons);
    buttons.find(({ value }) => value === focused)?.focus();
    // The editor may be in the middle of the update that led here.
    queueMicrotask(() => this.editor.mark(this.problems));
  }

  private makeTab(name: string, isScene: boolean): HTMLButtonElement {
    const wrong = this.problems.some(({ file }) => file === name);
    const properties = {
      value: name,
      className: wrong ? "wrong" : "",
      ariaCurrent: name === this.current ? "true" : null,
      onclick: () => this.select(name),
    };
    return element(
      "button",
      properties,
      element("span", {}, name),
      isScene ? element("small", {}, "scene") : "",
    );
  }

  showProblems(problems: Problem[]): void {
    if (!this.project || JSON.stringify(problems) === JSON.stringify(this.problems)) return;
    this.problems = problems;
    const item = (problem: Problem) =>
      element(
        "li",
        {},
        element("button", { onclick: () => this.reveal(problem) }, problem.message),
      );
    byId("problems").replaceChildren(...problems.map(item));
    this.showTabs();
  }

  private reveal({ file, line }: Problem): void {
    if (!file || !this.project?.files.has(file)) return;
    this.select(file);
    this.editor.focus(line);
  }

  clearOutput(): void {
    byId("output").replaceChildren();
    byId("output").hidden = true;
  }

  print(messages: Message[]): void {
    if (!messages.length) return;
    const output = byId("output");
    const atEnd = output.scrollHeight - output.scrollTop - output.clientHeight < 20;
    output.hidden = false;
    output.append(...messages.map(({ kind, text }) => element("div", { className: kind }, text)));
    while (output.childElementCount > MOST_OUTPUT) output.firstElementChild!.remove();
    if (atEnd) output.scrollTop = output.scrollHeight;
  }

  private async addFile(): Promise<void> {
    const project = this.project;
    if (!project) return;
    const complete = (typed: string) =>
      isScript(typed.trim()) ? typed.trim() : `${typed.trim()}.lua`;
    const check = (typed: string) => {
      checkName(complete(typed));
      if (namesake(project.files, complete(typed)))
        throw new Error("There is a file of that name already.");
    };
    const text = "It starts as a behaviour. It can also be a tuning, a module or a scene.";
    const field = { value: freeName(project.files, "behaviour", ".lua"), check };
    const { choice, value } = await ask({
      title: "Name of the new file",
      text,
      choices: ["Add"],
      field,
    });
    if (!choice) return;
    const name = complete(value);
    project.write(name, encode(behaviourNamed(name)));
    this.select(name);
    this.editor.focus();
  }

  private async deleteFile(): Promise<void> {
    const { project, current } = this;
    const { choice } = await ask({
      title: `Delete ${current}?`,
      text: "Your changes to it will be lost.",
      choices: ["Delete"],
    });
    if (!choice) return;
    project?.remove(current);
    this.editor.focus();
  }
}
