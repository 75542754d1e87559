// Tool output that shows a credential. `§` stands for the value, and `¶` for it in base64.
import { B62, draw, HEX, UPPER } from "../builtins/secrets/fakes.ts";

const ESC = "\x1b";

/** Shapes for any value, also one with symbols in it. */
export const ANY_VALUE = [
  "HOME=/home/me\nSERVICE_API_KEY=§\nSHELL=/bin/sh",
  "DB_PASSWORD=§",
  "machine api.example.org login me password §",
  "DATABASE_URL=postgres://app:§@db.example.org:5432/app",
  "[client]\nuser=app\npassword=§",
  "database:\n  password: §\n  host: db",
  "PGPASSWORD=§\r\n",
  'declare -x DEPLOY_TOKEN="§"',
  "export SESSION_SECRET='§'",
  "SECRET_KEY_BASE=§",
  "A=1\0SIGNING_KEY=§\0B=2",
  "SITE_SECRET=§",
  "PROJECT_TOKEN=§",
  '{"Name": "/app/db", "Type": "SecureString",\n  "Value": "§"}',
  '{"db": {\n  "sensitive": true,\n  "type": "string",\n  "value": "§"\n}}',
  '{"client_secret":"§","name":"app"}',
  '{\n  "password": "§",\n  "user": "app"\n}',
  '"Env": [\n  "MYSQL_ROOT_PASSWORD=§",\n  "LANG=C"\n]',
  "{'api_key': '§'}",
  'database:\n  password: "§"\n',
  'token = "§"',
  "    12\tAPI_TOKEN=§",
  "    12→API_TOKEN=§",
  "deploy/.env:3:API_TOKEN=§",
  ".env:API_TOKEN=§",
  "-API_TOKEN=old\n+API_TOKEN=§",
  `${ESC}[35m.env${ESC}[m:${ESC}[01;31m${ESC}[KAPI_TOKEN${ESC}[m${ESC}[K=§`,
  `${ESC}[34;1m"password"${ESC}[0m: ${ESC}[0;32m"§"${ESC}[0m`,
];

/** Shapes for a value of letters and digits, also a short one. */
export const PLAIN_VALUE = [
  "[default]\naws_secret_access_key = §\nregion = eu-west-1",
  "spring.datasource.password=§",
  "users:\n- name: admin\n  user:\n    token: §",
  "github.com:\n    oauth_token: §",
  "machine api.example.org\n  login me\n  password §\n",
  "//registry.example.org/:_authToken=§",
  "//registry.example.org/:_password=§",
  "db.example.org:5432:app:app:§",
  "*:*:*:postgres:§",
  "DATABASE_URL=postgres://app:§@localhost:5432/app",
  "REDIS_URL=redis://:§@cache:6379",
  "origin\thttps://me:§@git.example.org/a.git (fetch)",
  "Server=db;User Id=sa;Password=§;Encrypt=true",
  "Server=localhost;User Id=sa;Password=§;Encrypt=true",
  "> Authorization: Bearer §\r\n> Accept: */*",
  "> X-Api-Key: §",
  "PRIVATE-TOKEN: §",
  "GET /v1/items?access_token=§&page=2 HTTP/1.1",
  "me  4021  0.0  node server.js --api-key § --port 80",
  "me  4021  0.0  node server.js --password=§ --port 80",
  "Key         Value\n---         -----\npassword    §\nusername    app",
  "<password>§</password>",
  '{"log":"starting\\nAPI_TOKEN=§\\nready"}',
  '{"body":"{\\"password\\":\\"§\\"}"}',
  "apiVersion: v1\ndata:\n  anything: ¶\nkind: Secret\n",
  'apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\nstringData:\n  a: b\n  other: "§"\n',
  '{"apiVersion":"v1","data":{"user":"YXBw","anything":"¶"},"kind":"Secret"}',
  "     1\tapiVersion: v1\n     2\tdata:\n     3\t  anything: ¶\n     4\tkind: Secret",
];

/** Shapes that need a value of 16 characters or more. */
export const LONG_VALUE = [
  "< Set-Cookie: sessionid=§; Path=/; HttpOnly",
  "Cookie: theme=dark; connect.sid=§",
  "Authorization: Basic ¶",
  '{"auths":{"registry.example.org":{"auth":"¶"}}}',
  "_auth=¶",
  'BUNDLE_GEMS__ACME__IO: "me:§"',
  "Unseal Key 1: §",
  "data:\n  password: ¶",
  "     7\t- name: API_TOKEN\n     8\t  value: §",
  '     7→- name: DB_PASSWORD\n     8→  value: "§"',
  "app.yaml-7-  - name: API_TOKEN\napp.yaml:8:    value: §",
  "+  - name: API_TOKEN\n+    value: §",
  "7: api_key: >-\n8:   §",
  "Config { api_key: §, retries: 3 }",
  "│ api_key │ § │",
  "==== Data ====\nKey       Value\n---       -----\nstripe    §",
  "Key                 Value\n---                 -----\nrefresh_interval    768h\nvalue               §",
  "NAME   ROLE   TOKEN\nci            §",
  " id | name | api_key\n----+------+--------\n  1 | ann  | §\n(1 row)",
  "+----+----------+\n| id | password |\n+----+----------+\n|  1 | § |\n+----+----------+",
  'id,name,api_token,made\r\n1,"Lee, Ann","§",2031\r\n',
  "id\tuser\tsecret\n1\tann\t§",
  "     1\tuser,Secret access key\n     2\tann,§",
  '[{"ParameterKey":"DbPassword","ParameterValue":"§"}]',
  '{\n  "id": "https://v.vault.azure.net/secrets/db/1",\n  "tags": {\n    "a": "b"\n  },\n  "value": "§"\n}',
  '[{"keyName": "key1", "permissions": "FULL", "value": "§"}]',
  "A temporary password is generated for root@localhost: §",
  "INSERT INTO users (id, name, api_key) VALUES (1, 'O''Neil, (A)', '§');",
  "insert into `t` (`made`,`token`) values\n  (now(), NULL),\n  ('2031-01-01'::date, '§');",
  "COPY public.users (id, name, api_token) FROM stdin;\n1\tAnn Lee\t§\n\\.",
  '{\n  "value": "§",\n  "name": "DB_PASSWORD"\n}',
  "next=%2Fa%3Fclient_secret%3D§%26b%3D1",
  "{&quot;api_key&quot;:&quot;§&quot;}",
  '  ["password"]=>\n  string(32) "§"',
  '  ~ "DB_PASSWORD" = "old" -> "§"',
  '1) "requirepass"\n2) "§"',
  "jdbc:oracle:thin:scott/§@db:1521/app",
];

export const LONG_VALUES: Record<string, () => string> = {
  "32 hex digits": () => draw(32, HEX),
  "64 hex digits": () => draw(64, HEX),
  "24 letters and digits": () => draw(24),
  "32 in lower case": () => draw(32, "abcdefghijklmnopqrstuvwxyz0123456789"),
  "32 in upper case": () => draw(32, UPPER),
  "43 of base64url": () => draw(43, `${B62}-_`),
  "40 of base64": () => draw(40, `${B62}+/`),
};
export const SHORT_VALUES: Record<string, () => string> = {
  "12 letters and digits": () => draw(12),
  "16 letters and digits": () => draw(16),
};
export const SYMBOL_VALUES: Record<string, () => string> = {
  "20 with symbols": () => draw(20, `${B62}!@#$%^&*`),
  "50 as Django draws them": () => draw(50, "abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)"),
};

export const EXPOSURES = [
  { shapes: ANY_VALUE, values: { ...LONG_VALUES, ...SHORT_VALUES, ...SYMBOL_VALUES } },
  { shapes: PLAIN_VALUE, values: { ...LONG_VALUES, ...SHORT_VALUES } },
  { shapes: LONG_VALUE, values: LONG_VALUES },
];

/** Whether no six characters in a row of the value are left once the shape is masked. */
export function isHidden(shape: string, value: string, mask: (text: string) => string): boolean {
  const isLogin = /Basic|auth\b/.test(shape);
  const shown = shape.includes("¶") ? btoa(isLogin ? `me:${value}` : value) : value;
  const masked = mask(shape.replace(/[§¶]/, () => shown));
  return [...shown.slice(5)].every((_, at) => !masked.includes(shown.slice(at, at + 6)));
}
