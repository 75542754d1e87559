// Database clients, and the commands of tools and frameworks that wipe a database.
import type { Danger } from "../patterns.ts";

/** Programs that run the statements in their words or on their input. */
export const CLIENTS =
  `psql, pgcli, mysql, mariadb, mycli, mysqlsh, sqlite3, sqlite, litecli, duckdb,
  sqlcmd, invoke-sqlcmd, sqlplus, usql, cockroach, clickhouse, clickhouse-client, cqlsh, snowsql,
  snow, bq, trino, presto, beeline, hive, spark-sql, influx, mongo, mongosh, cypher-shell, turso,
  wrangler, prisma, supabase, heroku, pscale, dolt, aws, gcloud`;

/** Programs that take one command as their words, or several on their input. */
export const KEY_STORES = "redis-cli, valkey-cli, keydb-cli";

const WIPES: readonly Pick<Danger, "programs" | "runs" | "unless">[] = [
  { programs: "dropdb, pg_dropcluster, pg_resetwal" },
  { programs: "pg_restore", runs: "--clean, -c", unless: "--list, -l, --file, -f" },
  { programs: "mysqladmin, mariadb-admin", runs: "drop" },
  { programs: "mongorestore", runs: "--drop", unless: "--dryRun" },
  { programs: "bq", runs: "rm" },
  { programs: "cbt", runs: "deletetable, deleteinstance, deleteallrows" },
  { programs: "etcdctl", runs: "del --prefix, del --from-key" },
  { programs: "influx", runs: "delete" },
  { programs: "kafka-topics, kafka-topics.sh", runs: "--delete" },
  { programs: "rabbitmqctl", runs: "reset, force_reset, delete_vhost, purge_queue" },

  { programs: "prisma", runs: "migrate reset, db push --force-reset, db push --accept-data-loss" },
  { programs: "drizzle-kit", runs: "push --force" },
  { programs: "sequelize, sequelize-cli", runs: "db:drop, db:migrate:undo:all" },
  { programs: "typeorm, typeorm-ts-node-commonjs, typeorm-ts-node-esm", runs: "schema:drop" },
  { programs: "mikro-orm", runs: "schema:drop --run, schema:fresh --run, migration:fresh" },
  { programs: "knex", runs: "migrate:rollback --all" },
  {
    programs: "rails, rake",
    runs: `db:drop, db:drop:*, db:reset, db:reset:*, db:purge, db:purge:*, db:truncate_all,
      db:migrate:reset, db:schema:load, db:seed:replant`,
    unless: "RAILS_ENV=test, -T",
  },
  {
    programs: "python, python3, py, manage.py, django-admin",
    runs: "*manage.py flush, *manage.py reset_db, *manage.py migrate zero, django flush",
  },
  { programs: "manage.py, django-admin", runs: "flush, reset_db, migrate zero" },
  { programs: "alembic, flask", runs: "downgrade base", unless: "--sql" },
  {
    programs: "php, artisan, sail, console, symfony",
    runs: `migrate:fresh, migrate:reset, migrate:refresh, db:wipe, doctrine:database:drop,
      doctrine:schema:drop --force`,
    unless: "--env=test*, --pretend",
  },
  { programs: "mix", runs: "ecto.drop, ecto.reset, ecto.rollback --all" },
  { programs: "dotnet, dotnet-ef", runs: "database drop, database update 0" },
  { programs: "flyway", runs: "clean" },
  { programs: "mvn, mvnw, gradle, gradlew", runs: "flyway:clean, flywayClean, liquibase:dropAll" },
  { programs: "liquibase", runs: "drop-all, dropAll" },
  { programs: "sqlx, diesel", runs: "database drop, database reset, db drop, db reset" },
  { programs: "dbmate, migrate", runs: "drop" },
  { programs: "goose", runs: "reset" },
  { programs: "atlas", runs: "schema clean, clusters delete" },
  { programs: "wp", runs: "db drop, db reset, db clean, site empty" },
  { programs: "drush", runs: "sql:drop, sql-drop" },
  { programs: "npm, pnpm, yarn, bun", runs: "db:reset, db:drop" },

  { programs: "supabase", runs: "db reset" },
  { programs: "heroku", runs: "pg:reset" },
  { programs: "firebase", runs: "firestore:delete, database:remove" },
  { programs: "turso", runs: "db destroy, group destroy" },
  { programs: "pscale, neon, neonctl", runs: "delete, branches reset" },
];

export const DATABASE_COMMANDS: readonly Danger[] = WIPES.map((commands) => ({
  ...commands,
  loss: "wipes a database's data",
  safer: "dump it first, or make the change with a migration",
}));
