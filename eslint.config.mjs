import js from "@eslint/js";
import globals from "globals";

const pageScript = ["internal/pagescript/*/*.js", "internal/repl/js/*.js"];
const fixtures = ["**/testdata/**/*.js", "internal/demo/**/*.js"];

export default [
  { ignores: ["dist/", ".tools/"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      "array-callback-return": "error",
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-self-compare": "error",
      "no-unreachable-loop": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    ignores: [...pageScript, ...fixtures],
    languageOptions: { sourceType: "module", globals: globals.node },
  },
  {
    files: fixtures,
    languageOptions: { globals: globals.browser },
  },
  {
    // Go joins each folder's files into one function scope, so their top-level
    // names are shared. `npm run types` finds the names that are undefined.
    files: pageScript,
    languageOptions: { ecmaVersion: 2023, sourceType: "script" },
    rules: {
      "no-undef": "off",
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-unused-vars": ["error", { vars: "local" }],
      // Another file may assign it.
      "prefer-const": "off",
      "no-unassigned-vars": "off",
    },
  },
];
