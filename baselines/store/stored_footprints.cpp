#include "baselines/store/stored_footprints.hpp"

#include "baselines/formats/record_reader.hpp"
#include "baselines/record/footprint_record.hpp"

namespace perfcheck {
namespace {

std::int64_t stored_hash_of(const std::string& text) {
  return static_cast<std::int64_t>(hash_number(text));
}

}  // namespace

std::uint32_t store_footprint(const SQLite::Database& sql, const case_footprint& footprint) {
  json_writer json;
  write_footprint(json, footprint);
  const std::string text = json.text();
  query known{sql, "SELECT footprint FROM footprints WHERE hash = ? AND json = ?",
              stored_hash_of(text), text};
  if (known.executeStep()) return static_cast<std::uint32_t>(known.big_integer(0));
  query{sql, "INSERT INTO footprints VALUES (NULL, ?, ?)", stored_hash_of(text), text}.exec();
  return static_cast<std::uint32_t>(sql.getLastInsertRowid());
}

void store_footprint_numbers(const SQLite::Database& sql, std::int64_t run,
                             const footprint_numbers& numbers) {
  blob_writer blob;
  for (const auto& [series, number] : numbers) {
    blob.put(series);
    blob.put(number);
  }
  if (!blob.empty()) query{sql, "INSERT INTO case_footprints VALUES (?, ?)", run, blob}.exec();
}

footprint_walk::footprint_walk(const SQLite::Database& sql, std::int64_t run) {
  query row{sql, "SELECT data FROM case_footprints WHERE run = ?", run};
  if (!row.executeStep()) return;
  blob_reader blob = row.blob(0);
  series_and_numbers_ = blob.take_all<std::uint32_t>(blob.bytes_left() / sizeof(std::uint32_t));
}

std::uint32_t footprint_walk::number_for(std::uint32_t series) {
  if (next_ + 1 >= series_and_numbers_.size() || series_and_numbers_[next_] != series) return 0;
  next_ += 2;
  return series_and_numbers_[next_ - 1];
}

std::shared_ptr<const case_footprint> database::footprint(std::uint32_t number) const {
  if (number == 0) return nullptr;
  return connection_->read([&] {
    query row{*connection_->sql, "SELECT hash, json FROM footprints WHERE footprint = ?", number};
    const std::string text = row.only_row().text(1);
    if (row.big_integer(0) != stored_hash_of(text))
      throw damaged_data{"a footprint does not match its checksum"};
    const parsed_json document{text, "a stored footprint"};
    return std::make_shared<const case_footprint>(read_footprint(document.root()));
  });
}

}  // namespace perfcheck
