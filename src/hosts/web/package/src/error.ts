export type ErrorCode = "argument" | "stale" | "state" | "memory" | "file" | "script";

/** What every call throws when it fails. Unless a script was run, nothing has changed. */
export class LopeError extends Error {
  override name = "LopeError";
  readonly code: ErrorCode;
  /** The file at fault, and the line in it, where the message starts with them. */
  readonly file?: string;
  readonly line?: number;

  constructor(code: ErrorCode, message: string, options?: { cause: unknown }) {
    super(message, options);
    this.code = code;
    const place = /^(.+?):(\d+): /.exec(message);
    if (place && (code === "file" || code === "script")) {
      this.file = place[1];
      this.line = Number(place[2]);
    }
  }
}

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  const kind = value.constructor?.name ?? "Object";
  return kind === "Object" ? `{ ${Object.keys(value).slice(0, 8).join(", ")} }` : `a ${kind}`;
}

/** @internal */
export function refuse(message: string): never {
  throw new LopeError("argument", message);
}

/** @internal */
export function expected(name: string, wanted: string, value: unknown): never {
  refuse(`'${name}' must be ${wanted}, not ${describe(value)}`);
}

/** @internal Text or an array in place of the options has the key "0". */
export function refuseOption(key: string): never {
  refuse(key === "0" ? "the options must be an object" : `there is no option '${key}'`);
}

/** @internal For what is left of an object of options, once the known ones are taken out. */
export function refuseOthers(others: object): void {
  for (const key of Object.keys(others)) refuseOption(key);
}

/** @internal */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
