import { byId, element } from "./dom.ts";

export interface Question {
  title: string;
  text: string;
  /** The first is what Enter chooses. */
  choices?: string[];
  /** The label of the button that chooses nothing. */
  dismiss?: string;
  /** A line of text. `check` throws to refuse it, and without a check it cannot be changed. */
  field?: { value: string; check?: (value: string) => void };
}

export interface Answer {
  choice?: string;
  value: string;
}

let queue: Promise<unknown> = Promise.resolve();

/** Shows a modal dialog, after any that is open. */
export function ask(question: Question): Promise<Answer> {
  const answer = queue.then(() => show(question));
  queue = answer;
  return answer;
}

export const tell = (title: string, text: string): Promise<Answer> =>
  ask({ title, text, dismiss: "Close" });

function show({ title, text, choices = [], dismiss = "Cancel", field }: Question): Promise<Answer> {
  const dialog = byId<HTMLDialogElement>("dialog");
  const input = byId<HTMLInputElement>("dialog-input");
  byId("dialog-title").textContent = title;
  byId("dialog-text").textContent = text;
  byId("dialog-buttons").replaceChildren(
    ...choices.map((value, index) =>
      element("button", { value, className: index ? "" : "primary" }, value),
    ),
    element("button", { value: "", formNoValidate: true }, dismiss),
  );
  Object.assign(input, { hidden: !field, readOnly: !field?.check, value: field?.value ?? "" });
  const validate = () => {
    try {
      field?.check?.(input.value);
      input.setCustomValidity("");
    } catch (error) {
      input.setCustomValidity((error as Error).message);
    }
  };
  input.oninput = validate;
  validate();
  dialog.returnValue = "";
  dialog.showModal();
  if (field) input.select();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve({ choice: dialog.returnValue || undefined, value: input.value });
  });
}
