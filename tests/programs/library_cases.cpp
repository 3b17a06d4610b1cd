// Cases that launch from inside the shared libraries beside this program.

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <perfcheck/perfcheck.hpp>
#include <stdexcept>
#include <string>

namespace {

void launch_twice(const std::string& library, int threads, cudaStream_t stream) {
  void* handle = dlopen(("liblaunching_" + library + ".so").c_str(), RTLD_NOW);
  if (handle == nullptr) throw std::runtime_error(dlerror());
  reinterpret_cast<void (*)(int, cudaStream_t)>(dlsym(handle, "launch_twice"))(threads, stream);
}

void library_case(benchmark::State& state, const std::string& library, int threads,
                  bool takes_stream) {
  perfcheck::gpu_case timed(state);
  timed.time_budget(0.01);
  // So that an error which the driver logs only once is logged during the set-up.
  launch_twice(library, 32, nullptr);
  if (!takes_stream) return timed.measure([&] { launch_twice(library, threads, nullptr); });
  timed.measure([&](cudaStream_t stream) { launch_twice(library, threads, stream); });
}

void add_case(const std::string& name, const std::string& library, int threads, bool takes_stream) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it
  benchmark::RegisterBenchmark(name.c_str(), library_case, library, threads, takes_stream)
      ->Apply(perfcheck::on_gpu);
}

}  // namespace

int main(int argc, char** argv) {
  for (const std::string library : {"static", "stripped", "shared"}) {
    add_case("ok/" + library, library, 32, true);
    add_case("failed/" + library, library, 2048, true);
    add_case("failed/stream_0/" + library, library, 2048, false);
  }
  add_case("failed/no_code", "no_code", 32, true);
  return perfcheck::run_benchmarks(argc, argv);
}
