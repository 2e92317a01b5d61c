// Describes the part of the C API that the package calls, with its types, so that tsc checks each
// call against the headers. It prints the names that the WebAssembly has to export.
//
//   node abi.js CLANG INCLUDE_FOLDER SOURCE_FOLDER
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { Headers } from "./headers.js";

const [clang, include, source] = process.argv.slice(2);
const headers = new Headers(clang, include);

const IMPLIED = ["lope_world*", "lope_script*", "lope_error*"];
const HANDLES = ["Mover", "Solid", "Volume", "Link", "Field", "Camera", "Surface"];
const ARRAYS = { u8: "Uint8Array", u32: "Uint32Array", f32: "Float32Array", f64: "Float64Array" };

// The TypeScript for a type: as it is given to Lope, and as it comes back.
const TYPES = {
  void: ["void", "void"],
  bool: ["boolean", "boolean"],
  char: ["string", "string"],
  i64: ["number | bigint", "number"],
  u64: ["number | bigint", "number"],
  text: ["string | undefined", "string | undefined"],
  address: ["Address | undefined", "number"],
  "lope_path*": ["api.Path | Address | undefined", "number"],
  "lope_tuning*": ["api.Tuning | Address | undefined", "number"],
  "lope_world*": ["never", "number"],
  "lope_script*": ["never", "number"],
  lope_vec: ["api.VecLike", "api.Vec"],
  lope_frame: ["api.FrameLike", "api.Frame"],
  lope_value: ["api.ValueLike", "api.Value"],
};
for (const name of HANDLES)
  TYPES[`lope_${name.toLowerCase()}`] = [`api.${name} | undefined`, `api.${name} | undefined`];

const isNamed = (type) => type in headers.structs || type in headers.enums;
const sure = (type) => type.replace(" | undefined", "");

function given({ type, form }) {
  const item = TYPES[type]?.[0] ?? (type in headers.structs ? `${type}_in` : named(type));
  if (!form || type === "char") return item;
  if (form === "pointer") return `${item} | undefined`;
  return `${type === "lope_vec" ? "api.Points" : `ArrayLike<${item}>`} | undefined`;
}

function returned({ type, form }) {
  const item = TYPES[type]?.[1] ?? named(type);
  if (!form || form === "out" || type === "char") return item;
  if (form === "pointer") return `${sure(item)} | undefined`;
  return (form !== "array" && ARRAYS[type]) || `${sure(item)}[]`;
}

function named(type) {
  return isNamed(type) ? type : "number";
}

// A call that can fail throws, so what it returns is there.
function resultOf({ result, parameters }) {
  const fails = parameters.some(({ type }) => type === "lope_error*");
  const outs = parameters.filter(({ form }) => form?.startsWith("out"));
  const isStatus = result.type === "void" || (fails && result.type === "bool");
  const values = outs.map(returned);
  if (!isStatus && !outs.some(({ form }) => form === "outs"))
    values.unshift(fails ? sure(returned(result)) : returned(result));
  return values.length > 1 ? `[${values.join(", ")}]` : (values[0] ?? "void");
}

function declareFunction([name, signature]) {
  const parameters = signature.parameters
    .filter(({ type, form }) => !IMPLIED.includes(type) && !form?.startsWith("out"))
    .map((slot) => `${slot.name}_: ${given(slot)}`);
  return `${name}(${parameters.join(", ")}): ${resultOf(signature)};`;
}

function declareCallback([name, { result, parameters }]) {
  const list = parameters.map((slot, index) => `_${index}: ${sure(returned(slot))}`);
  return `"${name}": (${list.join(", ")}) => ${given(result)};`;
}

function declareStruct([name, { members }]) {
  const list = (declare) => members.map(declare).join(" ");
  return `export interface ${name} { ${list((slot) => `${slot.name}: ${returned(slot)};`)} }
export interface ${name}_in { ${list((slot) => `${slot.name}?: ${given(slot)};`)} }`;
}

const declareEnum = ([name, values]) =>
  `export type ${name} = "${Object.keys(values).join('" | "')}";`;

function namesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entry.name === "generated" ? [] : namesIn(path);
    return readFileSync(path, "utf8").match(/lope_\w+(\.add)?/g) ?? [];
  });
}

const used = new Set(namesIn(source));
const only = (table) => Object.entries(table).filter(([name]) => used.has(name));
for (const name of used) {
  const { result, parameters = [] } = headers.functions[name] ?? headers.callbacks[name] ?? {};
  for (const slot of [result, ...parameters, ...(headers.structs[name]?.members ?? [])])
    if (slot) used.add(slot.type);
  if (name in headers.structs) used.add(`${name}_init`);
}
const tables = ["enums", "structs", "functions", "callbacks"].map((table) => [
  table,
  Object.fromEntries(only(headers[table])),
]);
const calls = only(headers.functions).filter(([name]) => !name.endsWith("_def_init"));

mkdirSync(`${source}/generated`, { recursive: true });
writeFileSync(
  `${source}/generated/abi.ts`,
  `// tools/abi.js writes this file from the C headers.
import type { Description } from "../ffi/description.js";
import type { Address } from "../ffi/memory.js";
import type * as api from "../index.js";
${only(headers.enums).map(declareEnum).join("\n")}
${only(headers.structs).map(declareStruct).join("\n")}
export interface Structs {\n${only(headers.structs)
    .map(([name]) => `${name}: [${name}_in, ${name}]`)
    .join(";\n")}\n}
export interface Functions {\n${calls.map(declareFunction).join("\n")}\n}
export interface Callbacks {\n${only(headers.callbacks).map(declareCallback).join("\n")}\n}
export const abi: Description = ${JSON.stringify(Object.fromEntries(tables))};
`,
);
for (const [name] of only(headers.functions)) console.log(`_${name}`);
