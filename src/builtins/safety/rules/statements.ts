// Finds the statement that destroys data in a text of SQL, or of MongoDB's or Redis's commands.

/** Comments, strings and quoted names, whose words are not the statement's. */
const NOT_CODE = /--[^\n]*|\/\*[^]*?(\*\/|$)|'[^']*'?|"[^"]*"?|`[^`]*`?/g;
const STATEMENT_END = /;|\n[ \t]*(?:GO\b|\\\w[^\n]*)|^\\\w[^\n]*/i;
const OBJECTS = "DATABASE|SCHEMA|TABLE|KEYSPACE|COLUMN|VIEW|MATERIALIZED|INDEX|OWNED|USER|ROLE|" +
  "TYPE|SEQUENCE|FUNCTION|PROCEDURE|TRIGGER|EXTENSION|TABLESPACE|MEASUREMENT|SERIES|WAREHOUSE";

const DROP = new RegExp(`^DROP (${OBJECTS})\\b`);
const DROP_COLUMN =
  /^ALTER TABLE .*\bDROP (?!CONSTRAINT|DEFAULT|NOT NULL|INDEX|KEY|PRIMARY|FOREIGN|CHECK|IDENTITY)/;
const CHANGES_ROWS =
  /(?:^|^WITH .*[()] ?)(DELETE FROM|DELETE(?= \S+$)|UPDATE(?= (?:\S+ ){1,4}SET ))/;
const NARROWED = /\b(WHERE|LIMIT|JOIN)\b/;
const ALWAYS_TRUE = /\bWHERE (1 ?= ?1|TRUE|1)$/;
const MONGO_WIPE = /\.(dropDatabase|drop)\s*\(|\.(deleteMany|remove)\s*\(\s*(\{\s*\}\s*)?[,)]/;

/** What migrations do all the time: replace what holds no rows, and fill a new column. */
const ROUTINE = /^(UPDATE|DROP (?!DATABASE|SCHEMA|TABLE|KEYSPACE|OWNED))/;

/** What the text destroys, to complete "This ...", or undefined when it destroys nothing. */
export function lossIn(text: string, { onlyData = false } = {}): string | undefined {
  const code = text.replace(NOT_CODE, (match) => /^[-/]/.test(match) ? " " : "x");
  const mongo = MONGO_WIPE.exec(code);
  if (mongo) return mongo[1] ? "drops a database or a collection" : "deletes every document";
  for (const statement of code.split(STATEMENT_END)) {
    const words = statement.trim().replace(/\s+/g, " ").toUpperCase();
    if (onlyData && ROUTINE.test(words)) continue;
    const loss = lossInStatement(words.replace(/^(EXPLAIN ANALY[SZ]E|BEGIN|DO \$\$ BEGIN) /, ""));
    if (loss) return loss;
  }
}

function lossInStatement(statement: string): string | undefined {
  const dropped = DROP_COLUMN.test(statement) ? "COLUMN" : DROP.exec(statement)?.[1];
  if (dropped) return `runs DROP ${dropped} on a database`;
  if (/^TRUNCATE \S/.test(statement)) return "deletes every row of a table, with TRUNCATE";
  if (/^FLUSH(ALL|DB)\b/.test(statement)) return "deletes every key in the store";
  if (/^MATCH \(\w+\) DETACH DELETE/.test(statement)) return "deletes every node of a graph";
  const change = CHANGES_ROWS.exec(statement);
  const rest = statement.slice(change?.[0].length);
  if (!change || (NARROWED.test(rest) && !ALWAYS_TRUE.test(rest))) return undefined;
  return `${change[1] === "UPDATE" ? "overwrites" : "deletes"} every row of a table, with no WHERE`;
}
