// The shape of what tools/abi.js writes about the C API.

/** A struct's member, or a function's parameter or result. */
export interface Slot {
  name: string;
  /** A scalar such as "f64"; "text"; "address"; an enum's or a struct's name; or "lope_path*". */
  type: string;
  /**
   * With none, it is one value in place. An `array` is `length` values in place. A `pointer` is to
   * one value or NULL, and a `list` is to many. The callee writes an `out`, or as many `outs` as fit.
   */
  form?: "array" | "pointer" | "list" | "out" | "outs";
  length?: number;
  /** A count follows the pointer, with so many values to each thing that it counts. */
  counted?: number;
}

export interface Member extends Slot {
  offset: number;
  countOffset?: number;
  /** It is in a union, and holds when the struct's `kind` is its name. */
  variant?: boolean;
}

export interface Struct {
  size: number;
  alignment: number;
  /** It begins with its own size, which is not among the members. */
  sized: boolean;
  members: Member[];
}

export interface Signature {
  result: Slot;
  parameters: Slot[];
}

export interface Description {
  enums: Record<string, Record<string, number>>;
  structs: Record<string, Struct>;
  functions: Record<string, Signature>;
  callbacks: Record<string, Signature>;
}
