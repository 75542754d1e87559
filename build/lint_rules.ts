// The project's own rules for `deno lint`. They hold what `deno fmt` and the built-in rules do not.
const MAX_COLUMNS = 100;

const noHiddenAssignment: Deno.lint.Rule = {
  create: (context) => ({
    AssignmentExpression(node) {
      const { parent } = node;
      const isLoopStep = parent.type === "ForStatement" && parent.test !== node;
      if (parent.type === "ExpressionStatement" || isLoopStep) return;
      context.report({ node, message: "Give this assignment a statement of its own." });
    },
  }),
};

const commentsFit: Deno.lint.Rule = {
  create: (context) => ({
    Program() {
      const { text } = context.sourceCode;
      for (const { range } of context.sourceCode.getAllComments()) {
        const lines = text.slice(text.lastIndexOf("\n", range[0]) + 1, range[1]).split("\n");
        if (lines.every((line) => line.length <= MAX_COLUMNS)) continue;
        context.report({ range, message: `Wrap this comment at ${MAX_COLUMNS} columns.` });
      }
    },
  }),
};

const limitsStartWithMax: Deno.lint.Rule = {
  create: (context) => ({
    VariableDeclarator({ id }) {
      if (id.type !== "Identifier" || !/^(MOST|LONGEST|LARGEST)_|_LIMIT(_|$)/.test(id.name)) return;
      context.report({ node: id, message: "The name of an upper limit starts with MAX_." });
    },
  }),
};

export default {
  name: "plain",
  rules: {
    "no-hidden-assignment": noHiddenAssignment,
    "comments-fit": commentsFit,
    "limits-start-with-max": limitsStartWithMax,
  },
} satisfies Deno.lint.Plugin;
