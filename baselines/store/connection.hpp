#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "baselines/store/blob.hpp"
#include "baselines/store/database.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"

namespace perfcheck {

// No change to a database is safe without a journal, and a full disk has no room for one. So a
// writer leaves some blocks allocated past the file's end, where they change neither its size nor
// its content. A file system that cannot do so, or has no room, goes without.
class spare_room {
 public:
  explicit spare_room(const std::filesystem::path& database_path);
  // Sets the room aside. It closes a descriptor of the file, which drops the process's locks on it,
  // so no transaction may be open.
  ~spare_room();
  spare_room(const spare_room&) = delete;
  spare_room& operator=(const spare_room&) = delete;

  // The caller must hold the database's write lock.
  void release() const;

 private:
  descriptor file_;
};

// The store's own view of an open database. Nothing outside this folder includes it.
struct database::connection {
  std::filesystem::path path;
  std::optional<spare_room> spare;  // of a writer. It must outlast `sql`
  std::optional<SQLite::Database> sql;
  std::vector<series_key> series_read;
  int freed_pages = 0;

  // Runs `work`, and turns SQLite's failures into errors that name the file and the cause.
  template <class Work>
  auto guarded(const char* action, const Work& work) const {
    try {
      return work();
    } catch (const SQLite::Exception& failure) {
      throw explain(action, failure);
    } catch (const damaged_data& damage) {
      throw refusal(action, damage_cause(damage.what()));
    }
  }
  template <class Work>
  auto read(const Work& work) const {
    return guarded("read", work);
  }
  // Runs `work` in a transaction, unless one is open already.
  void write(const std::function<void()>& work);

  void open_file(int flags);
  // Of the schema; 0 for an empty file. Refuses other programs' files and newer ones.
  int checked_version() const;
  void migrate();

  user_error refusal(const char* action, const std::string& cause) const;
  user_error explain(const char* action, const SQLite::Exception& failure) const;
  static std::string damage_cause(const std::string& detail);
};

// A statement with its parameters bound in order.
class query : public SQLite::Statement {
 public:
  query(const SQLite::Database& sql, const char* text, const auto&... parameters)
      : SQLite::Statement(sql, text) {
    bind_all(parameters...);
  }

  // Executes it anew with these parameters, and returns how many rows changed.
  int exec_with(const auto&... parameters) {
    reset();
    bind_all(parameters...);
    return exec();
  }

  std::string text(int column) { return getColumn(column).getString(); }
  int integer(int column) { return getColumn(column).getInt(); }
  std::int64_t big_integer(int column) { return getColumn(column).getInt64(); }
  double real(int column) { return getColumn(column).getDouble(); }
  // Valid until the next step.
  blob_reader blob(int column) {
    const SQLite::Column value = getColumn(column);
    const auto* bytes = static_cast<const char*>(value.getBlob());
    return blob_reader{{bytes, static_cast<std::size_t>(value.getBytes())}};
  }
  template <class Enum>
  Enum named(int column) {
    if (const auto value = enum_named<Enum>(text(column))) return *value;
    throw damaged_data{std::string{"unknown "} + getColumnName(column)};
  }

  // Steps to a row that every sound database has.
  query& only_row() {
    if (!executeStep()) throw damaged_data{"a part of a run is missing"};
    return *this;
  }

 private:
  void bind_all(const auto&... parameters) {
    [[maybe_unused]] int position = 0;
    (bind_one(++position, parameters), ...);
  }
  template <class T>
  void bind_one(int position, const T& value) {
    if constexpr (std::is_enum_v<T>) {
      bind(position, std::string{name_of(value)});
    } else if constexpr (std::is_same_v<T, blob_writer>) {
      const std::string bytes = value.sealed();
      bind(position, static_cast<const void*>(bytes.data()), static_cast<int>(bytes.size()));
    } else {
      bind(position, value);
    }
  }
  template <class T>
  void bind_one(int position, const std::optional<T>& maybe) {
    maybe ? bind_one(position, *maybe) : bind(position);
  }
};

}  // namespace perfcheck
