import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["packer/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
