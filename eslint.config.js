import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["build", ".tools", "**/dist", "**/generated"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    // Its compiler options make every index possibly undefined.
    files: ["src/hosts/web/playground/**"],
    rules: { "@typescript-eslint/no-non-null-assertion": "off" },
  },
];
