// Cases written with each slip that could give a wrong number, beside the ordinary ways of
// Google Benchmark, which must all work.

#include <unistd.h>

#include <numeric>
#include <perfcheck/perfcheck.hpp>

namespace {

template <class Number>
void count_up(benchmark::State& state) {
  std::vector<Number> numbers(100);
  perfcheck::host_case(state)
      .time_budget(0.002)
      .reset([&] { numbers.front() = 1; })
      .check([&] { return numbers.front() == 2; })
      .measure([&] { std::iota(numbers.begin(), numbers.end(), 2 * numbers.front()); });
}

void inside_a_loop(benchmark::State& state) {
  while (state.KeepRunning()) count_up<int>(state);
}

void never_measures(benchmark::State& state) {
  while (state.KeepRunning()) {
  }
}

void skips_too_late(benchmark::State& state) {
  perfcheck::host_case(state).time_budget(0.002).check([] { return false; }).measure([] {});
  perfcheck::skip(state, "too late");
}

void plain_loop(benchmark::State& state) {
  while (state.KeepRunning()) state.SetIterationTime(1e-6);
}

BENCHMARK(skips_too_late)->Name("wrong/late_skip")->Apply(perfcheck::on_host);
BENCHMARK(count_up<int>)->Name("wrong/unmarked");
BENCHMARK(count_up<int>)->Name("wrong/threads")->Threads(2)->Apply(perfcheck::on_host);
BENCHMARK(inside_a_loop)->Name("wrong/loop")->Apply(perfcheck::on_host);
BENCHMARK(never_measures)->Name("wrong/no_time")->Apply(perfcheck::on_host);
BENCHMARK(count_up<int>)->Name("wrong/pid")->Arg(getpid())->Apply(perfcheck::on_host);

BENCHMARK(count_up<int>)->Name("right/caf\xe8")->Apply(perfcheck::on_host);
BENCHMARK(count_up<int>)->Name("right/caf\xe9")->Apply(perfcheck::on_host);
BENCHMARK(count_up<double>)->Name("right/range")->Range(8, 64)->Apply(perfcheck::on_host);
BENCHMARK(count_up<int>)->Name("right/thrice")->Repetitions(3)->Apply(perfcheck::on_host);
BENCHMARK(plain_loop)
    ->Name("right/aggregates")
    ->UseManualTime()
    ->Iterations(2)
    ->Repetitions(3)
    ->DisplayAggregatesOnly();

class right : public benchmark::Fixture {};
BENCHMARK_DEFINE_F(right, fixture)(benchmark::State& state) { count_up<long>(state); }
BENCHMARK_REGISTER_F(right, fixture)->Args({1, 2})->Apply(perfcheck::on_host);

}  // namespace

PERFCHECK_MAIN();
