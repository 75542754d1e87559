// One hook in each way of writing one. Each refuses the command that names it.
import { remove } from "../../../src/system/files.ts";
import { type Lab, shell } from "../rig/lab.ts";

const refusing = (style: string, code: number): string =>
  `if grep -q "touch by-${style}"; then echo "refused-by-${style}" >&2; exit ${code}; fi\n`;

const manifest = (style: string, key: string): string =>
  `[[hook]]\nname = "${style}"\nevents = ["before_tool"]\ncommands = ["by-${style}"]\n${key}\n`;

const TYPED = `export default {
  event: "PreToolUse",
  matcher: "Bash",
  run(input: { toolInput: { command: string } }) {
    if (input.toolInput.command.includes("by-typed")) return { decision: "deny", reason: "refused-by-typed" };
  },
};
`;

/** Each style's file in the user's hooks.d, and its text. */
const USER_HOOKS = {
  rule: ["rule.toml", manifest("rule", 'block = "refused-by-rule"')],
  command: ["command.toml", manifest("command", 'command = "echo refused-by-command >&2; exit 2"')],
  script: ["before_tool/script.sh", refusing("script", 2)],
  neox: ["pre-tool-call.sh", refusing("neox", 2)],
  matter: ["before_tool/matter.md", `---\ntools: [Bash]\n---\n${refusing("matter", 2)}`],
  nova: [
    "PreToolUse/nova.yaml",
    `---\ndescription: Any failure blocks\n---\n${refusing("nova", 1)}`,
  ],
  typed: ["typed.hook.ts", TYPED],
} as const;

export async function styles(lab: Lab): Promise<void> {
  const { box } = lab;
  await using tidy = new AsyncDisposableStack();
  for (const [name, text] of Object.values(USER_HOOKS)) {
    tidy.adopt(box.write(`${box.hooksDirectory}/${name}`, text), remove);
  }
  box.write(".nxt/hooks.d/project.toml", manifest("project", 'block = "refused-by-project"'));
  await lab.nxthooks(["trust", "--yes"]);

  const all = [...Object.keys(USER_HOOKS), "project"];
  const outcome = await lab.turn({
    steps: [...all, "none"].map((style) => shell(`touch by-${style}`)),
  });
  for (const style of all) {
    await lab.check(`${style} blocks`, () => {
      lab.assertAbsent(`by-${style}`);
      outcome.assertModelSaw(`refused-by-${style}`);
    });
  }
  await lab.check("a call that none objects to runs", () => lab.assertExists("by-none"));
}
