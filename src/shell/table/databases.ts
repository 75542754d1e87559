// Database clients.
import type { Rows } from "./row.ts";

const POSTGRES = "--host|-h=host --port|-p= --username|-U= --dbname|-d= --help";
const MYSQL = `--host|-h=host --port|-P= --user|-u= --password|-p=? --database|-D= --socket|-S=
  --defaults-file=load --defaults-extra-file=load --force|-f`;

export const DATABASES: Rows = {
  "psql pgcli": `consumes ${POSTGRES} --command|-c= --file|-f=load --output|-o=write --set|-v=
    --field-separator|-F= --pset|-P= @database`,
  "pg_dump pg_dumpall":
    `${POSTGRES} --file|-f=write --format|-F= --table|-t= --schema|-n= @database`,
  "pg_restore": `${POSTGRES} --clean|-c --format|-F= --jobs|-j= --table|-t= <load>`,
  "dropdb createdb dropuser": `${POSTGRES} --if-exists --force|-f`,
  "mysql|mariadb mycli": `consumes ${MYSQL} --execute|-e= --init-command=`,
  "mysqladmin|mariadb-admin": MYSQL,
  "mysqldump|mariadb-dump": `${MYSQL} --result-file|-r=write`,
  "sqlite3|sqlite duckdb": `consumes long-flags -cmd= -c= -init=load -separator= -newline=
    -nullvalue= -readonly <show>`,
  "redis-cli|valkey-cli": `consumes stops -h=host -p= -a|--pass= -n= -u=host -s= --user= -r= -i=
    --eval=load --pattern= --cacert=load --cert=load --key=load @any-case`,
  "mongosh|mongo": `consumes --host|-h=host --port= --username|-u= --password|-p= --eval=
    --file|-f=load --authenticationDatabase= @database`,
  "mongorestore mongoimport": "--host|-h=host --uri=host --db|-d= --collection|-c= --drop",
  "sqlcmd": "consumes -S=host -U= -P= -d= -Q|-q= -i=load -o=write",
  "clickhouse-client": "consumes --host|-h=host --port= --user|-u= --password= --query|-q= -d=",
  "cqlsh": "consumes --execute|-e= --file|-f=load --username|-u= --password|-p= -k= <host>",
  "cockroach": { "sql": "consumes --execute|-e= --url=host --host=host --database|-d=" },
  "bq": "--project_id= --location= --format= --recursive|-r --force|-f",
  "prisma": "--schema= --force|-f",
  "drizzle-kit knex sequelize typeorm alembic rails supabase": "",
};
