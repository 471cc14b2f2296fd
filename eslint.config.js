// @ts-check
import js from "@eslint/js";
import globals from "globals";

/** Files without type annotations, which neither tool checks. Every other file is checked. */
const UNCHECKED = [
  "app/web/static/{client,dom,reeltag}.js",
  "app/web/static/admin/{acceptance,admin,categories,chart,comparison,job,lists,models,parts,profile}.js",
  "app/web/static/pages/{demo,docs}.js",
  "app/web/static/widget/{completions,element,field,form-control,frames,host-form,offers}.js",
  "app/web/static/widget/{status,suggester,sync-points,tags,toolbar}.js",
];

/**
 * tsc follows imports into the unchecked files, so it reports only on files that ask for it.
 * @type {import("eslint").Rule.RuleModule}
 */
const typeChecked = {
  create: (context) => ({
    Program(node) {
      if (!context.sourceCode.text.startsWith("// @ts-check\n"))
        context.report({ node, message: "Start the file with the line `// @ts-check`." });
    },
  }),
};

export default [
  { ignores: [".venv/", "dist/", "reeltag-data/", ...UNCHECKED] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["integrations/peertube-plugin-reeltag/{main,server/*}.js", "tests/**"],
    languageOptions: { globals: globals.node },
  },
  {
    ignores: ["**/tests/**"],
    plugins: { reeltag: { rules: { "type-checked": typeChecked } } },
    rules: { "reeltag/type-checked": "error" },
  },
];
