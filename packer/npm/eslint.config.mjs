import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  js.configs.recommended,
  ...typescript.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "no-undef": "off", "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }] },
  },
];
