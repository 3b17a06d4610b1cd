#include "baselines/store/schema.hpp"

#include <array>

namespace perfcheck {
namespace {

// docs/reference/file-formats.md describes the columns and the blobs.
constexpr const char* create_version_1 = R"sql(
CREATE TABLE runs (
  run INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  purpose TEXT NOT NULL,
  date_us INTEGER NOT NULL,
  commit_hash TEXT NOT NULL,
  branch TEXT NOT NULL,
  dirty INTEGER NOT NULL,
  gpu TEXT NOT NULL,
  driver TEXT NOT NULL,
  card TEXT NOT NULL,
  shard_index INTEGER NOT NULL,
  shard_count INTEGER NOT NULL,
  case_filter TEXT NOT NULL,
  finished INTEGER NOT NULL,
  disturbance TEXT NOT NULL,
  pairing_id TEXT,
  pairing_is_baseline INTEGER NOT NULL,
  pairing_other_commit TEXT NOT NULL,
  case_count INTEGER NOT NULL);

CREATE TABLE series (
  series INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  metric TEXT NOT NULL,
  cache TEXT NOT NULL,
  method TEXT NOT NULL);

CREATE TABLE results (
  run INTEGER NOT NULL REFERENCES runs,
  position INTEGER NOT NULL,
  series INTEGER NOT NULL REFERENCES series,
  kind TEXT NOT NULL,
  status TEXT NOT NULL,
  message TEXT NOT NULL,
  held INTEGER NOT NULL,
  batch INTEGER NOT NULL,
  bytes REAL NOT NULL,
  operations REAL NOT NULL,
  round_count INTEGER NOT NULL,
  level_ns REAL NOT NULL,
  median_ns REAL NOT NULL,
  PRIMARY KEY (run, position)) WITHOUT ROWID;

CREATE TABLE details (run INTEGER PRIMARY KEY REFERENCES runs, json TEXT NOT NULL);
CREATE TABLE levels (run INTEGER PRIMARY KEY REFERENCES runs, data BLOB NOT NULL);
CREATE TABLE rounds (run INTEGER PRIMARY KEY REFERENCES runs, data BLOB NOT NULL);
CREATE TABLE samples (run INTEGER PRIMARY KEY REFERENCES runs, data BLOB NOT NULL);

CREATE TABLE pins (name TEXT PRIMARY KEY, commit_hash TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE exclusions (
  scope TEXT NOT NULL,
  target TEXT NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (scope, target)) WITHOUT ROWID;

CREATE VIEW run_list AS
SELECT run, id, strftime('%Y-%m-%dT%H:%M:%SZ', date_us / 1000000, 'unixepoch') AS date,
       commit_hash, branch, dirty, gpu, driver, card, purpose, finished, disturbance, case_count,
       coalesce((SELECT reason FROM exclusions WHERE scope = 'run' AND target = runs.id),
                (SELECT reason FROM exclusions WHERE scope = 'card' AND target = runs.card))
         AS excluded
FROM runs;

CREATE VIEW case_history AS
SELECT name, date, commit_hash, branch, gpu, driver, card, status,
       CASE status WHEN 'ok' THEN median_ns END AS median_ns,
       CASE status WHEN 'ok' THEN level_ns END AS level_ns,
       round_count, kind, cache, method, message, id AS run_id,
       (purpose = 'ordinary' AND finished AND NOT dirty AND disturbance = ''
        AND excluded IS NULL) AS clean
FROM results JOIN series USING (series) JOIN run_list USING (run);
)sql";

constexpr const char* add_footprints = R"sql(
CREATE TABLE footprints (footprint INTEGER PRIMARY KEY, hash INTEGER NOT NULL, json TEXT NOT NULL);
CREATE INDEX footprints_by_hash ON footprints (hash);
CREATE TABLE case_footprints (run INTEGER PRIMARY KEY REFERENCES runs, data BLOB NOT NULL);
)sql";

constexpr const char* add_workloads = R"sql(
ALTER TABLE series ADD COLUMN workload TEXT NOT NULL DEFAULT '';
)sql";

constexpr const char* add_mark_changes = R"sql(
CREATE TABLE mark_changes (
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  date_us INTEGER NOT NULL,
  PRIMARY KEY (kind, name)) WITHOUT ROWID;
)sql";

}  // namespace

std::span<const char* const> schema_migrations() {
  static constexpr std::array scripts{create_version_1, add_footprints, add_workloads,
                                      add_mark_changes};
  return scripts;
}

}  // namespace perfcheck
