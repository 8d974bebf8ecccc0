import js from "@eslint/js";

export default [
  { ignores: ["pkg", "site"] },
  js.configs.recommended,
  // tsc knows each host's globals, and finds undefined names.
  { rules: { "no-undef": "off", eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
];
