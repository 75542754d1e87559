// `deno task docs` rewrites the generated parts of the manual and of the two host files.
import { generatedFiles } from "./pages.ts";

for (const { file, text, current } of await generatedFiles()) {
  if (text !== current) Deno.writeTextFileSync(file, current);
}
