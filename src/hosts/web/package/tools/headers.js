// Reads the public C headers through clang, as enums, structs with their wasm32 layout, and
// signatures. src/ffi/description.ts says what the results mean.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";

const SCALARS = {
  void: ["void", 0],
  bool: ["bool", 1],
  _Bool: ["bool", 1],
  char: ["char", 1],
  uint8_t: ["u8", 1],
  uint16_t: ["u16", 2],
  int: ["i32", 4],
  int32_t: ["i32", 4],
  uint32_t: ["u32", 4],
  size_t: ["u32", 4],
  float: ["f32", 4],
  int64_t: ["i64", 8],
  uint64_t: ["u64", 8],
  double: ["f64", 8],
};
const POINTER_SIZE = 4;

// Pointers to these stand for one object, whether they are const or not.
const OBJECTS = new Set(["lope_world", "lope_script", "lope_error", "lope_tuning", "lope_path"]);

// Pointers that are not what their type suggests, or that the package reads or fills by itself.
const ADDRESSES = new Set([
  "lope_camera_view_matrix.matrix",
  "lope_const_column.first",
  "lope_model_skin_matrices.joints",
  "lope_model_skin_matrices.matrices",
  "lope_mover_pose_joints.clip",
  "lope_mover_pose_joints.joints",
  "lope_gather.add.shape",
  "lope_shape_material.shape",
  "lope_world_bindings.result",
  "lope_world_gather.gather",
  "lope_world_plan_route.result",
]);

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const children = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);
const roundUp = (size, alignment) => Math.ceil(size / alignment) * alignment;

function syntaxTree(clang, include) {
  const input = readdirSync(`${include}/lope`)
    .filter((name) => !["detour.h", "jolt.h"].includes(name))
    .map((name) => `#include <lope/${name}>\n`);
  const flags = ["--target=wasm32", "-ffreestanding", "-fsyntax-only", "-Xclang", "-ast-dump=json"];
  const options = { input: input.join(""), maxBuffer: Infinity };
  return JSON.parse(execFileSync(clang, [...flags, `-I${include}`, "-xc", "-"], options));
}

export class Headers {
  enums = {};
  structs = {};
  functions = {};
  callbacks = {};

  constructor(clang, include) {
    const nodes = syntaxTree(clang, include).inner.filter(({ name }) => name?.startsWith("lope_"));
    const records = nodes.filter((node) => node.kind === "RecordDecl" && node.completeDefinition);
    this.complete = new Set(records.map((node) => node.name));
    for (const node of nodes) {
      if (node.kind === "EnumDecl") this.addEnum(node);
      else if (records.includes(node)) this.addStruct(node);
      else if (node.kind === "FunctionDecl") this.addFunction(node);
      else if (node.name.endsWith("_fn")) this.addCallback(node.name, node.type.qualType);
    }
  }

  addEnum(node) {
    const constants = children(node, "EnumConstantDecl");
    let prefix = constants[0].name;
    while (!constants.every(({ name }) => name.startsWith(prefix)))
      prefix = prefix.replace(/[^_]+_?$/, "");
    let value = -1;
    const entries = constants.map(({ name, inner }) => {
      value = Number(JSON.stringify(inner)?.match(/"value":"(\d+)"/)?.[1] ?? value + 1);
      return [name.slice(prefix.length).toLowerCase(), value];
    });
    this.enums[node.name] = Object.fromEntries(entries);
  }

  /** A member, a parameter or a result, from its C type. */
  slot(owner, cName, cType) {
    const name = camelCase(cName);
    const parts = cType.match(/^(const )?(?:struct )?(\w+) ?([^[]*)(?:\[(\d+)\])?$/);
    const [, isConst, base, pointers, length] = parts;
    const stars = pointers.includes("(") ? NaN : pointers.split("*").length - 1;
    const type = SCALARS[base]?.[0] ?? base.replace("lope_point", "lope_vec");
    const shape = length ? { form: "array", length: Number(length) } : {};
    const pointsAtData = base in SCALARS || this.complete.has(type);
    if (stars === 0) return { name, type, ...shape };
    if (ADDRESSES.has(`${owner}.${cName}`)) return { name, type: "address" };
    if (stars === 1 && type === "char") return { name, type: "text", ...shape };
    if (stars === 1 && OBJECTS.has(type)) return { name, type: `${type}*` };
    if (stars === 2 && type === "char")
      return { name, type: "text", form: pointers.includes("const") ? "list" : "out" };
    if (stars !== 1 || !pointsAtData || (type === "void" && !isConst && cName !== "bytes"))
      return { name, type: "address" };
    const form = !isConst ? "out" : base in SCALARS ? "list" : "pointer";
    return { name, type: type === "void" ? "u8" : type, form };
  }

  /** Joins each array with the count that follows it. */
  withCounts(slots) {
    const joined = [];
    for (const slot of slots) {
      const last = joined.at(-1);
      const counts = slot.type === "u32" && /(^|[a-z])(count|size|capacity)$/i.test(slot.name);
      const isArray = last?.form && last.form !== "array" && !this.structs[last.type]?.sized;
      if (!counts || slot.form || !(isArray || last?.name === "steps") || last.counted) {
        joined.push(slot);
      } else {
        // Such as `corners` and `borders`, before `cornerCount`.
        const named = joined.find(({ name }) => name === slot.name.replace(/Count$/, "s"));
        for (const array of new Set([last, named ?? last])) {
          array.form = array.form === "out" ? "outs" : "list";
          array.counted = slot.name === "triangleCount" ? 3 : 1;
          array.countOffset = slot.offset;
        }
      }
    }
    return joined;
  }

  extent({ type, form, length = 1 }) {
    const scalar = Object.values(SCALARS).find(([name]) => name === type)?.[1];
    const isPointer = form && form !== "array";
    const struct = isPointer ? undefined : this.structs[type];
    const size = isPointer ? POINTER_SIZE : (struct?.size ?? scalar ?? POINTER_SIZE);
    return { size: size * length, alignment: struct?.alignment ?? size };
  }

  layOut(owner, node) {
    const record = { size: 0, alignment: 1, members: [] };
    for (const field of children(node, "FieldDecl")) {
      const type = field.type.qualType;
      if (type.includes("(*)")) this.addCallback(`${owner}.${field.name}`, type);
      const union = field.name ? undefined : this.layOut(owner, children(node, "RecordDecl")[0]);
      const slots = union?.members.map((member) => ({ ...member, variant: true })) ?? [
        this.slot(owner, field.name, type),
      ];
      const { size, alignment } = union ?? this.extent(slots[0]);
      const offset = node.tagUsed === "union" ? 0 : roundUp(record.size, alignment);
      record.members.push(...slots.map((slot) => ({ ...slot, offset })));
      record.size = Math.max(record.size, offset + size);
      record.alignment = Math.max(record.alignment, alignment);
    }
    return { ...record, size: roundUp(record.size, record.alignment) };
  }

  addStruct(node) {
    const record = this.layOut(node.name, node);
    const members = this.withCounts(record.members);
    const sized = members[0].name === "size";
    // A struct's `out` pointers are for its owner.
    const plain = (member) =>
      member.form?.startsWith("out")
        ? { name: member.name, type: "address", offset: member.offset }
        : member;
    this.structs[node.name] = { ...record, sized, members: members.slice(+sized).map(plain) };
  }

  addFunction({ name, type, inner = [] }) {
    const parameters = inner
      .filter(({ kind }) => kind === "ParmVarDecl")
      .map((parameter) => this.slot(name, parameter.name, parameter.type.qualType));
    const result = this.slot(name, "result", type.qualType.split("(")[0].trim());
    this.functions[name] = { result, parameters: this.withCounts(parameters) };
  }

  // Types have no names for their parameters, so each is named for its type.
  addCallback(name, type) {
    const [, result, list] = type.match(/^(.*?) ?(?:\(\*\))?\((.*)\)$/);
    const parameters = list.split(", ").map((cType) => {
      const slot = this.slot(name, cType.match(/(?:lope_)?(\w+)[ *]*$/)[1], cType);
      const isData = slot.form !== "out" && !slot.type.endsWith("*");
      return isData ? slot : { name: slot.name, type: "address" };
    });
    this.callbacks[name] = { result: this.slot(name, "result", result), parameters };
  }
}
