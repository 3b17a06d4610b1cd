// Host cases that a text file steers, so that tests can "build" any commit by copying two files.
// The file is the executable's path plus `.cases`, with a line a case: NAME BEHAVIOUR
// [MICROSECONDS]
//   spin    takes that long          wrong   fails its check     skip   skips itself
//   crash   aborts while measured    throw   throws in set-up    hang   never ends
//   slow    sleeps that long in set-up, and then spins for 30 µs
//   turn    is for any device, and counts whether its process waited for its turn
//   writes  is no case: `main` creates the file NAME; nor are alarm and thread, which it starts
// Without the file there are two cases: `spin/short` and `spin/long`.

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "perfcheck/perfcheck.hpp"

namespace {

void spin_for(double microseconds) {
  const auto start = std::chrono::steady_clock::now();
  while (std::chrono::steady_clock::now() - start <
         std::chrono::duration<double, std::micro>(microseconds)) {
  }
}

void behave(benchmark::State& state, const std::string& behaviour, double microseconds) {
  if (behaviour == "skip") return perfcheck::skip(state, "not on this machine");
  if (behaviour == "throw") throw std::runtime_error("set-up went wrong");
  if (behaviour == "slow") usleep(static_cast<useconds_t>(std::exchange(microseconds, 30)));
  perfcheck::host_case(state)
      .bytes(1000)
      .time_budget(0.005)
      .check([&] { return behaviour != "wrong"; })
      .measure([&] {
        if (behaviour == "crash") std::abort();
        if (behaviour == "hang") pause();
        spin_for(microseconds);
      });
  state.counters["microseconds"] = microseconds;
}

void count_turn(benchmark::State& state) {
  while (state.KeepRunning()) spin_for(30);
  state.counters["waited"] = std::getenv("PERFCHECK_TURN") != nullptr ? 1 : 0;
}

bool did_in_main(const std::string& name, const std::string& behaviour) {
  if (behaviour == "writes") std::ofstream{name} << "written";
  if (behaviour == "alarm") alarm(600);
  if (behaviour == "thread") std::thread{pause}.detach();
  return behaviour == "writes" || behaviour == "alarm" || behaviour == "thread";
}

void register_cases(std::istream& lines) {
  for (std::string line; std::getline(lines, line);) {
    std::string name;
    std::string behaviour;
    double microseconds = 30;
    std::istringstream{line} >> name >> behaviour >> microseconds;
    if (behaviour == "turn") benchmark::RegisterBenchmark(name.c_str(), count_turn)->Iterations(5);
    if (behaviour.empty() || behaviour == "turn" || did_in_main(name, behaviour)) continue;
    benchmark::RegisterBenchmark(name.c_str(), behave, behaviour, microseconds)
        ->Apply(perfcheck::on_host);
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::ifstream file{std::string{argv[0]} + ".cases"};
  std::istringstream usual{"spin/short spin 30\nspin/long spin 100\n"};
  register_cases(file ? static_cast<std::istream&>(file) : usual);
  return perfcheck::run_benchmarks(argc, argv);
}
