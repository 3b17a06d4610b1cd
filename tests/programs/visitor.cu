// Another process on the card. `visitor SECONDS PAUSE_MS` launches a short kernel after each pause.
// It prints a line once it has its context.

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace {

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

}  // namespace

int main(int, char** argv) {
  using seconds = std::chrono::duration<double>;
  spin<<<1, 1>>>(0);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  std::puts("ready");
  std::fflush(stdout);
  const auto end = std::chrono::steady_clock::now() + seconds{std::atof(argv[1])};
  while (std::chrono::steady_clock::now() < end) {
    std::this_thread::sleep_for(seconds{std::atof(argv[2]) / 1000});
    spin<<<1, 1>>>(200'000);
    cudaDeviceSynchronize();
  }
}
