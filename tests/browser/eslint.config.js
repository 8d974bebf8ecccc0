import js from "@eslint/js";

export default [
  js.configs.recommended,
  // tsc knows the browser's globals, and finds undefined names.
  { rules: { "no-undef": "off", eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
];
