import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, StreamLanguage } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { Setting } from "lope";
import type { Problem } from "../simulation/protocol.ts";
import { settingsHelp } from "./settings.ts";
import { theme } from "./theme.ts";

/** CodeMirror, with a cursor and an undo history for each file. Tab is not bound, so it leaves. */
export class Editor {
  settings: readonly Setting[] = [];
  private readonly view: EditorView;
  private readonly states = new Map<string, EditorState>();
  private name?: string;

  constructor(
    parent: HTMLElement,
    private readonly edited: (name: string, text: string) => void,
  ) {
    this.view = new EditorView({ parent });
    // Errors and output take their room from the editor, and would cover the line being typed.
    new ResizeObserver(() => {
      if (this.view.hasFocus) this.view.dispatch({ scrollIntoView: true });
    }).observe(parent);
  }

  /** Shows a file. Its history is kept if the text is what the editor last had. */
  open(name: string, text: string): void {
    if (this.name) this.states.set(this.name, this.view.state);
    const kept = this.states.get(name);
    const state = kept?.doc.eq(kept.toText(text)) ? kept : this.create(name, text);
    this.name = name;
    if (state !== this.view.state) this.view.setState(state);
  }

  forget(): void {
    this.name = undefined;
    this.states.clear();
  }

  mark(problems: Problem[]): void {
    const own = problems.filter(({ file, line }) => file === this.name && line);
    const diagnostics = own.map(({ line, message }) => ({
      ...this.rangeOf(line!),
      message,
      severity: "error" as const,
    }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  focus(line?: number): void {
    if (line)
      this.view.dispatch({ selection: { anchor: this.rangeOf(line).from }, scrollIntoView: true });
    this.view.focus();
  }

  private rangeOf(number: number): { from: number; to: number } {
    const { doc } = this.view.state;
    const { text, to } = doc.line(Math.max(1, Math.min(number, doc.lines)));
    return { from: to - text.trimStart().length, to };
  }

  private create(name: string, doc: string): EditorState {
    const extensions = [
      theme,
      lineNumbers(),
      history(),
      highlightActiveLine(),
      highlightSpecialChars(),
      bracketMatching(),
      indentOnInput(),
      StreamLanguage.define(lua),
      settingsHelp(() => this.settings),
      // Every change is saved already, so the habit of saving must not open the browser's dialog.
      keymap.of([
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        { key: "Mod-s", run: () => true },
      ]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": `The text of ${name}` }),
      // A dropped file is the page's to handle, and is not to be pasted as text.
      EditorView.domEventHandlers({ drop: (event) => !!event.dataTransfer?.files.length }),
      EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && this.edited(name, state.doc.toString()),
      ),
    ];
    return EditorState.create({ doc, extensions });
  }
}
