import manifest from "../package.json" with { type: "json" };
import { VERSION } from "../src/core/version.ts";
import { ALIASES, archiveName } from "./project.ts";

export interface Release {
  /** The folder that the archives are downloaded from. */
  readonly url: string;
  readonly homepage: string;
  /** SHA-256 by archive name. */
  readonly checksums: ReadonlyMap<string, string>;
}

function download(
  target: string,
  { url, checksums }: Release,
): { url: string; hash: string } | undefined {
  const hash = checksums.get(archiveName(target));
  return hash ? { url: `${url}/${archiveName(target)}`, hash } : undefined;
}

/** A Ruby block, or nothing where it would be empty. */
function block(head: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${head} do`, ...lines.map((line) => `  ${line}`), "end"] : [];
}

export function homebrewFormula(release: Release): string {
  function processor(head: string, target: string): string[] {
    const found = download(target, release);
    return block(head, found ? [`url "${found.url}"`, `sha256 "${found.hash}"`] : []);
  }
  const systems = Object.entries({ on_macos: "apple-darwin", on_linux: "unknown-linux-gnu" })
    .flatMap(([head, os]) =>
      block(head, [
        ...processor("on_arm", `aarch64-${os}`),
        ...processor("on_intel", `x86_64-${os}`),
      ])
    );
  return `class Nxthooks < Formula
  desc "${manifest.description}"
  homepage "${release.homepage}"
  version "${VERSION}"
  license "${manifest.license}"

  ${systems.join("\n  ")}

  def install
    bin.install "nxthooks", ${Object.keys(ALIASES).map((name) => `"${name}"`).join(", ")}
    pkgshare.install "nxtpack.json", "component.toml", "THIRD-PARTY-NOTICES"
  end

  def caveats
    "Run \`nxthooks install\` now and after each upgrade, and \`nxthooks uninstall\` before removing it."
  end

  test do
    assert_equal version.to_s, shell_output("#{bin}/nxthooks --version").strip
  end
end
`;
}

export function scoopManifest(release: Release): string {
  const scoop = {
    version: VERSION,
    description: manifest.description,
    homepage: release.homepage,
    license: manifest.license,
    architecture: {
      "64bit": download("x86_64-pc-windows-msvc", release),
      "arm64": download("aarch64-pc-windows-msvc", release),
    },
    bin: [
      "nxthooks.exe",
      ...Object.entries(ALIASES).map(([name, subcommand]) => ["nxthooks.exe", name, subcommand]),
    ],
    notes:
      "Run 'nxthooks install' now and after each update, and 'nxthooks uninstall' before removing it.",
  };
  return `${JSON.stringify(scoop, null, 2)}\n`;
}
