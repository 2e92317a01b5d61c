// Joins the project that the address names to the two halves of the page.
import { ask, tell } from "./page/dialog.ts";
import { byId, setText } from "./page/dom.ts";
import { download, onFiles, share, useFile } from "./page/exchange.ts";
import { showMenu } from "./page/menu.ts";
import { Stage } from "./page/stage.ts";
import { Workbench } from "./page/workbench.ts";
import { HOME, LINK, loadOrigin } from "./project/origin.ts";
import { Project } from "./project/project.ts";
import { onChangeInAnotherTab } from "./project/storage.ts";
import { messageOf } from "./simulation/runner.ts";

const TYPING_PAUSE = 200; // ms after a change, until it is played

class Playground {
  private readonly workbench = new Workbench();
  private readonly stage = new Stage({
    started: (settings) => {
      this.workbench.editor.settings = settings;
      this.workbench.clearOutput();
    },
    problems: (problems) => this.workbench.showProblems(problems),
    messages: (messages) => this.workbench.print(messages),
    restart: () => this.project && this.stage.runner.restart(this.project),
  });
  private project?: Project;
  /** A project is kept once it has been opened, since the browser may refuse to store it. */
  private readonly projects = new Map<string, Project>();
  private storageFault?: string;
  private typing?: ReturnType<typeof setTimeout>;
  private visits = 0;

  constructor() {
    byId("share").onclick = () => this.attempt("There is no link", share);
    byId("download").onclick = () => this.attempt("There is no download", download);
    byId("reset").onclick = () =>
      this.attempt("It was not reset", (project) => this.reset(project));
    byId("menu").onclick = ({ target }) => {
      if (!(target as Element).closest("a")) return;
      byId("menu").hidePopover();
      byId("view").focus();
    };
    onFiles((file) =>
      this.attempt(`${file.name} cannot be used`, (project) => this.take(project, file)),
    );
    onChangeInAnotherTab((address) => void this.catchUp(address));
    addEventListener("hashchange", () => void this.visit());
    addEventListener("beforeunload", (event) => {
      if ([...this.projects.values()].some(({ unsaved }) => unsaved)) event.preventDefault();
    });
    byId("view").focus({ focusVisible: false } as FocusOptions);
    void this.visit();
  }

  private async attempt(failure: string, action: (project: Project) => unknown): Promise<void> {
    try {
      if (this.project) await action(this.project);
    } catch (error) {
      await tell(failure, messageOf(error));
    }
  }

  /** Opens what the address names. If that fails, what was open stays, or else the first example opens. */
  private async visit(address = location.hash.slice(1) || HOME): Promise<void> {
    const visit = ++this.visits;
    try {
      const project =
        this.projects.get(address) ??
        new Project(await loadOrigin(address), {
          changed: () => this.changed(),
          stored: () => this.showSaved(),
          storageFailed: (error) => this.storageFailed(error),
        });
      await project.load();
      if (visit === this.visits) this.open(project);
    } catch (error) {
      if (visit !== this.visits) return;
      void tell(
        address.startsWith(LINK) ? "This link cannot be opened" : "This example cannot be opened",
        `Nothing of yours has changed. The cause: ${messageOf(error).replace(/\.$/, "")}.`,
      );
      history.replaceState(null, "", `#${this.project?.origin.address ?? HOME}`);
      if (!this.project && address !== HOME) await this.visit(HOME);
    }
  }

  private open(project: Project): void {
    const { origin } = project;
    const title = origin.address.startsWith(LINK)
      ? `Link: ${origin.example.title}`
      : origin.example.title;
    this.project = project;
    this.projects.set(origin.address, project);
    setText("title", title);
    document.title = `${title} - Lope playground`;
    this.workbench.open(project);
    this.stage.transport.setPaused(false);
    this.stage.runner.open(project, origin, origin.example);
    this.showSaved();
    void showMenu(origin.address);
  }

  private changed(): void {
    const project = this.project!;
    this.workbench.refresh();
    this.showSaved();
    clearTimeout(this.typing);
    this.typing = setTimeout(() => {
      if (project !== this.project) return;
      this.stage.runner.edit(project);
      void showMenu(project.origin.address);
    }, TYPING_PAUSE);
  }

  private async catchUp(address: string): Promise<void> {
    if (address !== this.project?.origin.address) return;
    await this.project.load();
    this.changed();
  }

  private storageFailed(error: unknown): void {
    this.storageFault = `This browser does not store your edits (${messageOf(error)}). Download them to keep them.`;
    this.showSaved();
  }

  private showSaved(): void {
    const { unsaved, edited } = this.project ?? {};
    const state = edited ? "Saved in this browser" : "Edits play as you type";
    byId("saved").classList.toggle("wrong", !!unsaved && !!this.storageFault);
    setText("saved", unsaved ? (this.storageFault ?? "Saving…") : state);
  }

  private async reset(project: Project): Promise<void> {
    const text =
      "Your edits, and the files that you added or dropped, will be lost. Download them first to keep them.";
    const { choice } = await ask({
      title: "Go back to the original files?",
      text,
      choices: ["Reset"],
    });
    if (!choice) return;
    await project.reset();
    this.open(project);
    byId("view").focus();
  }

  private async take(project: Project, file: File): Promise<void> {
    const script = await useFile(project, file);
    if (!script || project !== this.project) return;
    this.workbench.select(script);
    byId("view").focus();
  }
}

try {
  new Playground();
} catch (error) {
  setText("curtain", `The playground needs WebGL 2, and cannot start: ${messageOf(error)}`);
}
