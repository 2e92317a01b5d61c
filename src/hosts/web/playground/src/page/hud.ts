// The words over the view.
import type { Drawing, Frame, Message, Status } from "../simulation/protocol.ts";
import { colourOf } from "../view/marks.ts";
import type { View } from "../view/view.ts";
import { byId, element, fixed, setText } from "./dom.ts";

const MOST_LABELS = 64;
const MOST_SCREEN_LINES = 12;
const TOAST_TIME = 5000; // ms

let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function toast(text: string, kind: Message["kind"] = "news"): void {
  byId("toast").className = `card ${kind}`;
  setText("toast", text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText("toast", ""), TOAST_TIME);
}

function showStatus({ name, gait, mode, speed, limitedBy, behaviours, position }: Status): void {
  setText("name", name);
  setText("gait", mode === "walk" ? (gait ?? "") : mode);
  setText("speed", `${fixed(speed, 1)} m/s`);
  setText("limit", limitedBy ?? "nothing");
  const states = behaviours.map(({ name, state, paused }) =>
    paused ? `${name}: paused` : state ? `${name}: ${state}` : name,
  );
  setText("behaviours", states.join(", "));
  setText(
    "position",
    [position.x, position.y, position.z].map((metres) => fixed(metres, 2)).join(", "),
  );
}

function words(drawing: Drawing, className = ""): HTMLElement {
  const made = element("div", { className }, drawing.text ?? "");
  made.style.color = `#${colourOf(drawing, 0xffffff).toString(16).padStart(6, "0")}`;
  return made;
}

function label(drawing: Drawing, view: View): HTMLElement[] {
  const place = view.project(drawing.position);
  if (!place) return [];
  const made = words(drawing);
  Object.assign(made.style, { left: `${100 * place.x}%`, top: `${100 * place.y}%` });
  return [made];
}

export function showHud({ status, drawings, moverCount }: Frame, view: View): void {
  const of = (kind: Drawing["kind"]) => drawings.filter((drawing) => drawing.kind === kind);
  byId("status").hidden = !status;
  byId("next").hidden = moverCount < 2;
  if (status) showStatus(status);
  byId("labels").replaceChildren(
    ...of("text")
      .flatMap((text) => label(text, view))
      .slice(0, MOST_LABELS),
  );
  byId("screen-text").replaceChildren(
    ...of("screen_text")
      .slice(0, MOST_SCREEN_LINES)
      .map((line) => words(line, "card")),
  );
}

export function showBindings(bindings: Frame["bindings"]): void {
  const keys = (controls: string[]) =>
    controls.flatMap((control) => [element("kbd", {}, control), " "]);
  byId("bindings").replaceChildren(
    ...[...bindings].flatMap(([name, controls]) => [
      element("dt", {}, name),
      element("dd", {}, ...keys(controls)),
    ]),
  );
}
