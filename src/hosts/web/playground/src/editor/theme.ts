import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export const theme = [
  EditorView.theme(
    {
      "&": { height: "100%", fontSize: "13px" },
      "&.cm-focused": { outline: "none" },
      "&:focus-within .cm-gutters": { boxShadow: "inset 2px 0 var(--focus)" },
      ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
      ".cm-content": { padding: "10px 0", caretColor: "var(--accent)", outline: "none" },
      ".cm-gutters": { background: "var(--panel)", color: "#8590a2", border: "none" },
      ".cm-lineNumbers .cm-gutterElement": { paddingLeft: "14px" },
      ".cm-line": { paddingLeft: "calc(6px + 4ch)", textIndent: "-4ch" },
      ".cm-activeLine": { background: "none" },
      "&.cm-focused .cm-activeLine": { background: "#ffffff0c" },
      ".cm-line:has(.cm-lintRange-error, .cm-lintPoint-error)": {
        background: "#ff5a5026 !important",
      },
      ".cm-tooltip, .cm-panels": { background: "var(--raised)", color: "var(--text)" },
      ".cm-tooltip": {
        border: "1px solid var(--edge)",
        borderRadius: "6px",
        maxWidth: "min(420px, 90vw)",
      },
      ".cm-setting": { padding: "6px 10px" },
    },
    { dark: true },
  ),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "#8f9bb0" },
      { tag: tags.keyword, color: "#cfa3ff" },
      { tag: tags.string, color: "#a5dd8f" },
      { tag: tags.number, color: "#f0a35e" },
      { tag: tags.standard(tags.variableName), color: "#7cc4ff" },
    ]),
  ),
];
