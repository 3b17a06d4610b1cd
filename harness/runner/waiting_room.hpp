#pragma once

#include <deque>
#include <memory>

#include "support/process.hpp"

namespace perfcheck {

// Alone and at once, with `settings` among its variables.
process_result run_with_settings(process_request request,
                                 const std::map<std::string, std::string>& settings);

// Starts the processes of one program together, and gives them the card in turn. Each waits before
// it makes a context, so it holds none of the card's memory and is no visitor; see
// harness/turn.hpp. Whenever one has its turn, or this returns, all the others are stopped.
class waiting_room {
 public:
  waiting_room();
  ~waiting_room();
  waiting_room(const waiting_room&) = delete;
  waiting_room& operator=(const waiting_room&) = delete;

  // Runs `request` with `settings` among its variables. Only those, the limits and the watch may
  // differ from call to call. A watched process is not timed, so it runs while the others start.
  process_result run(process_request request, const std::map<std::string, std::string>& settings);

  // Ends those that wait. A later call starts new ones.
  void clear();
  // From here on each process runs alone.
  void close();
  // Call it after each process. Until a turn has gone well, the company may be the cause of a
  // failure, as when all want one port or one file. The room then closes, and asks for another try.
  bool wants_retry(bool has_failed);

 private:
  struct seat;

  void fill(const process_request& request);
  void settle(const process_request& request);
  void spare_memory();
  process_result run_at_once(process_request request,
                             const std::map<std::string, std::string>& settings);

  std::deque<std::unique_ptr<seat>> seats_;
  std::size_t capacity_;
  double memory_bytes_ = 0;   // that the waiting processes may take
  bool had_company_ = false;  // the last process
  bool had_turn_ = false;     // likewise
  bool has_worked_ = false;
};

}  // namespace perfcheck
