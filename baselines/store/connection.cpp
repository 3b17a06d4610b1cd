#include "baselines/store/connection.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <algorithm>

#include "baselines/store/schema.hpp"

namespace perfcheck {
namespace {

// Long enough for another process to import years of results.
constexpr int lock_wait_minutes = 10;

constexpr const char* not_a_database = "it is not an SQLite database, or it is damaged";

constexpr off_t spare_bytes = off_t{256} << 10;
// Moving a page puts up to four in the journal, so this many fit into the spare room.
constexpr int first_step_pages = 8;

}  // namespace

spare_room::spare_room(const std::filesystem::path& database_path)
    : file_(open(database_path.c_str(), O_WRONLY | O_CLOEXEC)) {}

spare_room::~spare_room() {
  fallocate(file_.get(), FALLOC_FL_KEEP_SIZE, lseek(file_.get(), 0, SEEK_END), spare_bytes);
}

void spare_room::release() const {
  // If it fails, the journal's own error says that there is no room.
  [[maybe_unused]] const int status = ftruncate(file_.get(), lseek(file_.get(), 0, SEEK_END));
}

void database::release_spare_room() {
  connection_->write([&] { connection_->spare->release(); });
  // Older files shrink within each commit, whose journal is then as large as what it frees.
  connection_->guarded("write to", [&] {
    constexpr int shrinks_at_commit = 1;
    if (connection_->sql->execAndGet("PRAGMA auto_vacuum").getInt() == shrinks_at_commit)
      connection_->sql->exec("PRAGMA auto_vacuum = INCREMENTAL");
  });
}

void database::drop_samples(const std::vector<stored_run>& runs) {
  connection_->write([&] {
    query remove{*connection_->sql, "DELETE FROM samples WHERE run = ?"};
    for (const stored_run& run : runs) remove.exec_with(run.row);
  });
}

int database::shrink() {
  const auto unused_pages = [&] {
    return connection_->read(
        [&] { return connection_->sql->execAndGet("PRAGMA freelist_count").getInt(); });
  };
  for (int left = unused_pages(); left > 0;) {
    const int step = std::min(left, first_step_pages + connection_->freed_pages / 5);
    connection_->write(
        [&] { connection_->sql->exec(fmt::format("PRAGMA incremental_vacuum({})", step)); });
    connection_->freed_pages += step;
    left -= step;
  }
  return connection_->freed_pages;
}

void database::connection::open_file(int flags) {
  // SQLite would take a file of one byte for an empty one, and overwrite it.
  if (std::error_code absent; file_size(path, absent) == 1) {
    throw refusal("use", not_a_database);
  }
  sql.emplace(path.string(), flags, lock_wait_minutes * 60'000);
  // With a rollback journal, only EXTRA makes a commit outlast a power cut that follows at once.
  sql->exec("PRAGMA synchronous = EXTRA; PRAGMA secure_delete = OFF");
}

int database::connection::checked_version() const {
  // One statement, so that another process cannot create the schema between the three answers.
  query identity{*sql,
                 "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
                 "FROM pragma_application_id, pragma_user_version"};
  const int application = identity.only_row().integer(0);
  const int version = identity.integer(1);
  if (application == 0 && version == 0 && identity.integer(2) == 0) return 0;
  if (application != database_application_id || version < 1) {
    throw refusal("use", "it is another program's database, not perfcheck's; it was not changed");
  }
  if (version > std::ssize(schema_migrations())) {
    throw refusal("use", fmt::format("a newer perfcheck wrote it (schema version {}; this one "
                                     "knows up to {}), so upgrade perfcheck; it was not changed",
                                     version, schema_migrations().size()));
  }
  return version;
}

void database::connection::migrate() {
  // Lets `shrink` work without a second copy of the file. Only an empty file takes it.
  if (checked_version() == 0) sql->exec("PRAGMA auto_vacuum = INCREMENTAL");
  write([&] {
    // Asked again under the lock: another process may have been first.
    for (const char* script : schema_migrations().subspan(checked_version())) sql->exec(script);
    sql->exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                          database_application_id, schema_migrations().size()));
  });
}

void database::connection::write(const std::function<void()>& work) {
  guarded("write to", [&] {
    const bool outermost = sqlite3_get_autocommit(sql->getHandle()) != 0;
    // IMMEDIATE queues for the lock. A reader that turns writer would be refused instead.
    if (outermost) sql->exec("BEGIN IMMEDIATE");
    try {
      work();
      if (outermost) sql->exec("COMMIT");
    } catch (...) {
      sql->tryExec("ROLLBACK");  // after some failures SQLite has done so already
      // After a full disk it leaves that to the next read, and a copy of the file alone would be
      // damaged until then.
      sql->tryExec("PRAGMA user_version");
      throw;
    }
  });
}

user_error database::connection::refusal(const char* action, const std::string& cause) const {
  return user_error{fmt::format("cannot {} the database {}: {}", action, path.string(), cause)};
}

std::string database::connection::damage_cause(const std::string& detail) {
  return fmt::format("it is damaged ({}); restore a backup, or name a new file with --db", detail);
}

user_error database::connection::explain(const char* action,
                                         const SQLite::Exception& failure) const {
  switch (failure.getErrorCode()) {
    case SQLITE_NOTADB: return refusal(action, not_a_database);
    case SQLITE_ERROR:  // our statements fit every sound database
    case SQLITE_CORRUPT: return refusal(action, damage_cause(failure.what()));
    case SQLITE_FULL:
      return refusal(action,
                     "the disk is full; nothing was changed. `perfcheck prune` makes room, for "
                     "which it may need 256 KiB");
    case SQLITE_IOERR:
      return refusal(action, "disk I/O error; is the disk full, or a quota or size limit reached?");
    case SQLITE_BUSY:
      return refusal(action, fmt::format("another process has kept it locked for {} minutes",
                                         lock_wait_minutes));
    case SQLITE_READONLY:
      return refusal(action, failure.getExtendedErrorCode() == SQLITE_READONLY_ROLLBACK
                                 ? "an interrupted write must be undone first; run any perfcheck "
                                   "command on it as a user who may write there"
                                 : "the file or its folder is read-only");
    default: return refusal(action, failure.what());
  }
}

}  // namespace perfcheck
