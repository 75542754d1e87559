// An interactive program in a tmux server of its own: a real terminal, whose screen can be read as
// text.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Sandbox } from "../../support/sandbox.ts";

const POLL_MS = 150;
const PATIENCE_MS = 120_000;
/**
 * A program that is working animates something. One that has drawn nothing for this long waits for
 * the user.
 */
const STILL_MS = 1_200;
const PRESS_AGAIN_MS = 4_000;

type Condition = (screen: string) => boolean | Promise<boolean>;

export class Screen {
  /** Every line that was ever drawn, since some messages soon vanish. */
  private readonly lines = new Set<string>();

  private constructor(private readonly box: Sandbox) {}

  static async open(box: Sandbox, command: readonly string[]): Promise<Screen> {
    const screen = new Screen(box);
    const session = ["new-session", "-d", "-x", "160", "-y", "100", "--", "env", ...command];
    await screen.tmux(
      "-u",
      "-f",
      "/dev/null",
      "set",
      "-g",
      "remain-on-exit",
      "on",
      ";",
      ...session,
    );
    return screen;
  }

  get everShown(): string {
    return [...this.lines].join("\n");
  }

  async until(what: string, condition: Condition): Promise<void> {
    for (const deadline = Date.now() + PATIENCE_MS;; await sleep(POLL_MS)) {
      const screen = await this.read();
      if (await condition(screen)) return;
      assert.ok(
        Date.now() < deadline,
        `Gave up waiting for ${what}. The screen:\n${
          screen.replace(/ +/g, " ").replace(/\n[\s█]*\n/g, "\n")
        }`,
      );
    }
  }

  untilStill(): Promise<void> {
    let last = { screen: "", since: 0 };
    return this.until("a still screen", (screen) => {
      if (screen !== last.screen) last = { screen, since: Date.now() };
      return Date.now() - last.since > STILL_MS;
    });
  }

  /**
   * Programs drop keys that come too soon, so they are pressed again until they have had their
   * effect.
   */
  press(keys: readonly string[], what: string, effect: Condition): Promise<void> {
    let pressed = 0;
    return this.until(what, async (screen) => {
      if (await effect(screen)) return true;
      if (Date.now() - pressed > PRESS_AGAIN_MS) {
        await this.tmux("send-keys", ...keys);
        pressed = Date.now();
      }
      return false;
    });
  }

  async pressOnce(keys: readonly string[]): Promise<void> {
    await this.tmux("send-keys", ...keys);
  }

  async enter(line: string, effect: Condition): Promise<void> {
    await this.untilStill();
    await this.tmux("send-keys", "C-u");
    await this.tmux("send-keys", "-l", line);
    // An Enter that follows at once is taken for part of a paste.
    await sleep(500);
    await this.press(["Enter"], `the effect of "${line}"`, effect);
  }

  async hasEnded(): Promise<boolean> {
    return (await this.tmux("display-message", "-p", "#{pane_dead}")).trim() === "1";
  }

  private async read(): Promise<string> {
    const screen = await this.tmux("capture-pane", "-p", "-J", "-S", "-");
    for (const line of screen.split("\n")) this.lines.add(line.trimEnd());
    return screen;
  }

  private async tmux(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.box.exec([
      "tmux",
      "-S",
      `${this.box.root}/tmux`,
      ...args,
    ]);
    assert.equal(code, 0, `tmux ${args.join(" ")}: ${stderr}`);
    return stdout;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.tmux("kill-server");
  }
}
