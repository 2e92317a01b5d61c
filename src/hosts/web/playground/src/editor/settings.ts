// Completion and help for the names of settings, from Lope's own table of them.
import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip } from "@codemirror/view";
import type { Setting } from "lope";
import { element } from "../page/dom.ts";

function describe({ meaning, kind, min, max, unit }: Setting): string {
  return kind === "number" ? `${meaning} From ${min} to ${`${max} ${unit}`.trim()}.` : meaning;
}

export function settingsHelp(settings: () => readonly Setting[]): Extension {
  /** A setting is offered where a key can stand. */
  function complete(context: CompletionContext) {
    const word = context.matchBefore(/\w*/)!;
    const before = context.state.sliceDoc(context.state.doc.lineAt(word.from).from, word.from);
    const inWords = /comment|string/.test(
      syntaxTree(context.state).resolveInner(context.pos, -1).name,
    );
    if (!context.explicit && (inWords || word.text.length < 2 || !/^$|[{,]\s*$/.test(before)))
      return null;
    const options = settings().map((setting) => ({
      label: setting.name,
      detail: setting.unit,
      info: describe(setting),
      apply: `${setting.name} = `,
    }));
    // Loose matches would offer settings for words such as "end".
    return {
      from: word.from,
      options: options.filter(({ label }) => `_${label}`.includes(`_${word.text}`)),
    };
  }

  function hover({ state }: EditorView, position: number) {
    const word = state.wordAt(position);
    const setting =
      word && settings().find(({ name }) => name === state.sliceDoc(word.from, word.to));
    if (!setting) return null;
    const dom = element("div", { className: "cm-setting" }, describe(setting));
    return { pos: word.from, end: word.to, create: () => ({ dom }) };
  }

  return [autocompletion({ override: [complete], icons: false }), hoverTooltip(hover)];
}
