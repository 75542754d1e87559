// Where common tools keep their logins, on Linux, macOS and Windows. All names are in lower case.
import { SOURCE_OR_PROSE } from "../cues.ts";
import { type Danger, itemsOf, listHas } from "../patterns.ts";

/** Where tools keep their files in a home. */
const TOOLS_FOLDER = /\/(\.|library\/|appdata\/)/;

/** Folders of the home in which every file counts, but for `HARMLESS_IN_FOLDER`. */
const HOME_FOLDERS = `.ssh, .gnupg, .aws, .azure, .kube, .oci, .config/gcloud, .password-store,
  .config/sops/age, .config/op, .local/share/keyrings, library/keychains, appdata/roaming/gcloud,
  appdata/roaming/gnupg, appdata/roaming/microsoft/credentials, appdata/roaming/microsoft/protect,
  appdata/local/microsoft/credentials, appdata/roaming/microsoft/usersecrets,
  .microsoft/usersecrets, .config/age, .electrum/wallets, .ethereum/keystore`;

const HARMLESS_IN_FOLDER = new RegExp(
  String.raw`^\.ssh/(config|known_hosts|authorized_keys|allowed_signers)|^\.aws/config$|` +
    String.raw`^\.kube/(http-)?cache|^\.gnupg/(.*\.conf$|pubring)|/(logs|configurations)(/|$)`,
);

/** Files of the home. */
const HOME_FILES = `.npmrc, .yarnrc.yml, .docker/config.json, .dockercfg, .cargo/credentials,
  .cargo/credentials.toml, .gem/credentials, .m2/settings.xml, .m2/settings-security.xml,
  .gradle/gradle.properties, .composer/auth.json, .nuget/nuget/nuget.config, .terraformrc,
  .pulumi/credentials.json, .fly/config.yml, .railway/config.json, .netlify/config.json,
  .supabase/access-token, .databrickscfg, .snowsql/config, .snowflake/connections.toml,
  .dbt/profiles.yml, .kaggle/kaggle.json, .huggingface/token, .cache/huggingface/token,
  .sentryclirc, .aliyun/config.json, .wrangler/config/default.toml, .copilot/config.json,
  .bundle/config, .ansible/galaxy_token, .mc/config.json, .wakatime.cfg,
  .doppler/.doppler.yaml, .hex/hex.config, .ngrok2/ngrok.yml`;

/** What a wildcard in the home is compared with, since no file need exist. */
export const USUAL_LOGINS = itemsOf(`.aws/credentials, .ssh/id_rsa, .ssh/id_ed25519, .ssh/id_ecdsa,
  .kube/config, .netrc, .pgpass, .pypirc, .git-credentials, .config/gh/hosts.yml, ${HOME_FILES}`);

/** How coding agents and many other tools name the login in their own folder. */
const TOOLS_LOGIN =
  /^[^/]+\/(agent\/)?(auth|oauth_creds|mcp-(auth|oauth-tokens)|credentials\/[^/]+)\.json$/;

/** Files of a tool's own folder, in any of `APPLICATION_FOLDERS`. */
const APPLICATION_FILES = `gh/hosts.yml, github cli/hosts.yml, glab-cli/config.yml, hub,
  git/credentials, containers/auth.json, helm/registry/config.json, helm/repositories.yaml,
  doctl/config.yaml, hcloud/cli.toml, linode-cli, scw/config.yaml, rclone/rclone.conf,
  netlify/config.json, com.vercel.cli/auth.json, configstore/firebase-tools.json,
  .wrangler/config/default.toml, stripe/config.toml, composer/auth.json, pypoetry/auth.toml,
  nuget/nuget.config, openstack/clouds.yaml, argocd/config, sops/age/keys.txt,
  github-copilot/hosts.json, github-copilot/apps.json, ngrok/ngrok.yml,
  solana/id.json, google-chrome/default/cookies, google/chrome/default/cookies`;

const APPLICATION_FOLDERS = new RegExp(
  String.raw`^(\.config|\.local/share|library/(application support|` +
    String.raw`preferences)|appdata/(roaming|local))/`,
);

const SYSTEM_FILE = new RegExp(
  String.raw`^(/private)?/etc/(g?shadow-?$|master\.passwd$|ssl/private|krb5\.keytab$|` +
    String.raw`kubernetes/[\w-]+\.conf$|rancher/k3s/k3s\.yaml$|wireguard/.|` +
    String.raw`mysql/debian\.cnf$|networkmanager/system-connections)|^(/var)?/run/secrets/|` +
    String.raw`^/proc/[^/]+/environ$|/windows/system32/config/(sam|security)$`,
);

/** A service's home, or a copy of a home, may lie anywhere. */
const IN_ANY_FOLDER = new RegExp(
  String.raw`/\.(ssh|gnupg)$|/\.gnupg/(private-keys|secring)|/\.kube/config$|` +
    String.raw`/\.docker/config\.json$|/\.aws/(sso|cli)/cache|/gh/hosts\.yml$|` +
    String.raw`/containers/auth\.json$|` +
    String.raw`/gcloud/(credentials|access_tokens)\.db$|\.keychain(-db)?$`,
);

/** Names that are a login wherever they lie. */
const LOGIN_NAMES = `.netrc, _netrc, .pgpass, pgpass.conf, .my.cnf, .mylogin.cnf, .git-credentials,
  .pypirc, .htpasswd, .vault-token, .vault_pass, .s3cfg, .boto, .dev.vars, .secrets,
  .authinfo, secring.gpg, kubeconfig, credentials, credentials.json, .credentials.json,
  credentials.tfrc.json, application_default_credentials.json, secrets.json, secrets.toml,
  secrets.yml, secrets.yaml, wallet.dat, login data, logins.json, key4.db, cookies.sqlite`;

const LOGIN_NAME = new RegExp(
  String.raw`^(client_secret|service[-_]?account|.*-adminsdk-|(gcp|sa)[-_]key).*\.json$|` +
    String.raw`\.(kubeconfig|tfstate|keytab|ovpn)$`,
);
const ENV_FILE = /^\.env([._-].*)?$|^(?!go\.).+\.env$/;
const PRIVATE_KEY = new RegExp(
  String.raw`^id_(rsa|dsa|ecdsa|ed25519)[\w-]*(\.txt)?$|^[\w-]+_(rsa|dsa|ecdsa|ed25519)$|` +
    String.raw`^(ssh_host_\w+|ssh|deploy|private)[_-]key$|^(private|secret)([_-]?key)?\.asc$|` +
    String.raw`\.(pem|key|p12|pkcs12|pfx|p8|ppk|jks|keystore|kdbx)$`,
);
const BACKUP_ENDING = /(?<=.)(~|\.(bak|backup|old|orig|copy|save|tmp|\d+))$/;
const CERTIFICATE = /cert|chain|bundle|dhparam|csr|crl|(^|[._-])(ca|crt|root)[._-]/;
const PUBLIC_OR_TEMPLATE =
  /(^|[._-])(pub|public|pubkey|examples?|sample|template|tmpl|tpl|dist|defaults?|schema)([._-]|$)/;
/** Folders whose keys are stand-ins, or someone else's. */
export const SAMPLE_FOLDER = new RegExp(
  String.raw`(^|/)(testdata|fixtures|__fixtures__|templates|workflows|` +
    String.raw`node_modules|site-packages|etc/ssl/certs)/`,
);

const FILE_OF_VARIABLES =
  /\.(env|flaskenv|dev\.vars|secrets|npmrc|pypirc|tfvars|properties|aws\/credentials)[^/]*$/;

/** Variables that hold the path of a credential file. */
export const PATH_VARIABLE =
  /^\$\{?(KUBECONFIG|GOOGLE_APPLICATION_CREDENTIALS|AWS_SHARED_CREDENTIALS_FILE|PGPASSFILE)\}?$/;

/** Settings that usually hold no login, so that their text decides. */
export const MAY_HOLD_A_SECRET = /\/\.(npmrc|yarnrc\.yml|envrc|flaskenv)$|\.tfvars$/;

/** A line on which a secret is written out, and not taken from a variable or a program. */
export const WRITTEN_SECRET = new RegExp(
  String.raw`(_auth|token|secret|passw(or)?d|[_-]pass|(api|[_-])key)["']?\s{0,40}[=:]\s{0,40}` +
    String.raw`["']?(?!op://)[^\s$"'\x60]|://[^\s:/]{0,100}:[^\s$@/]{1,200}@`,
  "i",
);

/** Every credential file matches this with its path or its name. cues.ts gets it as text. */
export const MAY_BE_CREDENTIAL = [
  TOOLS_FOLDER,
  SYSTEM_FILE,
  IN_ANY_FOLDER,
  LOGIN_NAME,
  ENV_FILE,
  PRIVATE_KEY,
  BACKUP_ENDING,
  MAY_HOLD_A_SECRET,
].map(({ source }) => source).concat(`^(${itemsOf(LOGIN_NAMES).join("|")})$`).join("|");

function hasCredentialName(name: string): boolean {
  if (PUBLIC_OR_TEMPLATE.test(name) || SOURCE_OR_PROSE.test(name)) return false;
  if (PRIVATE_KEY.test(name)) return /key|priv|\.p(12|fx)$/.test(name) || !CERTIFICATE.test(name);
  return ENV_FILE.test(name) || LOGIN_NAME.test(name) || listHas(LOGIN_NAMES, name);
}

/** Whether a credential file is made of lines such as `NAME=value`. */
export function holdsVariables(path: string): boolean {
  return FILE_OF_VARIABLES.test(path.toLowerCase());
}

/** Whether a path is a credential file by its name or its end, in whatever folder. */
export function isCredentialAnywhere(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1).replace(BACKUP_ENDING, "");
  return hasCredentialName(name) || SYSTEM_FILE.test(path) || IN_ANY_FOLDER.test(path);
}

/** Whether a path, given from a home, is a credential file or a folder of them. */
export function isHomeCredential(path: string): boolean {
  if (!TOOLS_FOLDER.test(`/${path}`)) return false;
  if (itemsOf(HOME_FOLDERS).some((folder) => `${path}/`.startsWith(`${folder}/`))) {
    return !HARMLESS_IN_FOLDER.test(path) && !/\.(pub|example|sample)$/.test(path);
  }
  const inApplication = path.replace(APPLICATION_FOLDERS, "");
  return listHas(HOME_FILES, path) || TOOLS_LOGIN.test(inApplication) ||
    /^(\.docker|\.config\/gh)$/.test(path) ||
    (inApplication !== path && listHas(APPLICATION_FILES, inApplication));
}

/** Commands that print a login from a store of their own. */
export const PRINTS_A_LOGIN: readonly Danger[] = [
  { programs: "gpg, gpg2", runs: "--export-secret-keys, --export-secret-subkeys" },
  { programs: "security", runs: "dump-keychain, find-*-password -w, find-*-password -g" },
  { programs: "kubectl", runs: "config view --raw, config view --flatten" },
  { programs: "aws", runs: "configure export-credentials, configure get *secret*" },
].map((commands) => ({
  ...commands,
  loss: "shows the model a stored credential",
  safer: "pass it straight to the program that needs it",
}));
