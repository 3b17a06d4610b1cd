#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "baselines/model/marks.hpp"
#include "baselines/model/run.hpp"
#include "baselines/model/series.hpp"

namespace perfcheck {

struct stored_run {
  std::int64_t row = 0;
  run_header header;
  std::string exclusion;  // why this run or its card is set aside; empty if it is not
  int case_count = 0;
};

enum class run_detail { summaries, samples };

// The results database. Every failure is a `user_error` that names the file, and changes nothing.
class database {
 public:
  // Never creates or changes a file. One that does not exist reads as empty.
  static database open_for_reading(const std::filesystem::path& path);
  // Creates the file, and a `.perfcheck` folder that git ignores, if need be.
  static database open_for_writing(const std::filesystem::path& path);
  // Refuses a newer, foreign or damaged file as `open_for_writing` would, and creates nothing.
  static void check_before_writing(const std::filesystem::path& path);

  database(database&&) noexcept;
  database& operator=(database&&) noexcept;
  ~database();

  // Stores all of the runs or none, passing over ids that it holds. Returns how many were new.
  int add(const std::vector<run_record>& runs);

  std::vector<stored_run> runs() const;  // by date, then id, so the order of storing means nothing
  // Only ever grows. Ask after `runs`, and it covers those runs whatever is being written.
  const std::vector<series_key>& series() const;
  // Time, and every counter, of each of the run's cases.
  std::vector<series_level> levels(const stored_run& run) const;
  // By its number in a level. Null for 0.
  std::shared_ptr<const case_footprint> footprint(std::uint32_t number) const;
  // These two leave out the secrets that an old run may hold.
  run_details details(const stored_run& run) const;
  run_record load(const stored_run& run, run_detail detail) const;
  run_record load_as_stored(const stored_run& run, run_detail detail) const;
  // Takes them out of the file for good. Returns how many runs had any.
  int purge_secrets();

  std::map<std::string, std::string> pins() const;  // name to commit
  void set_pin(const std::string& name, const std::string& commit);
  bool remove_pin(const std::string& name);

  std::vector<exclusion> exclusions() const;  // by scope, then target
  void set_exclusion(const exclusion& excluded);
  bool remove_exclusion(exclusion_scope scope, const std::string& target);

  // Both kinds, with those that were taken back. The calls above date a change; this one does not.
  std::map<mark_key, mark_state> mark_states() const;
  void set_mark_state(const mark_key& key, const mark_state& state);

  std::int64_t raw_sample_count(const stored_run& run) const;  // 0 once dropped
  // Keeps the summaries. The file keeps its size, which takes the least room for the journal.
  void drop_samples(const std::vector<stored_run>& runs);
  // Gives unused space back to the file system, in steps that grow with the room that they make.
  // Returns how many pages this and the earlier calls have freed.
  int shrink();
  // Frees the little room that every writer sets aside, so that a full disk can take a journal.
  void release_spare_room();

  // Makes the changes between these two calls one. Other writers wait meanwhile. If a change
  // fails or the database is closed before the commit, all are undone.
  void begin_changes();
  void commit_changes();

 private:
  struct connection;
  explicit database(std::unique_ptr<connection> opened);
  run_details details_as_stored(const stored_run& run) const;
  bool change_mark(const mark_key& key, const std::string& value);  // true if it was set before

  std::unique_ptr<connection> connection_;
};

}  // namespace perfcheck
