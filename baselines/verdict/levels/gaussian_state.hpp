#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>

namespace perfcheck {

struct gaussian {
  double mean = 0;
  double variance = 0;
};

// A few unknowns with a joint normal distribution: the algebra of a Kalman filter. Sums of them
// have a fixed length, so that their loops unroll; every run of every case comes through here.
class gaussian_state {
 public:
  static constexpr std::size_t capacity = 40;

  struct term {
    std::size_t unknown;
    double weight = 1;
  };

  // It starts at exactly 0. Its owners stay within the capacity together.
  std::size_t add_unknown() { return size_++; }
  double mean(std::size_t unknown) const { return means_[unknown]; }

  template <std::size_t Count>
  gaussian of(const term (&sum)[Count]) const {
    gaussian result;
    for (const term& one : sum) {
      double shared = 0;
      for (const term& other : sum)
        shared += other.weight * covariances_[one.unknown][other.unknown];
      result.mean += one.weight * means_[one.unknown];
      result.variance += one.weight * shared;
    }
    return {result.mean, std::max(result.variance, 0.0)};
  }

  // The unknown becomes the sum, in which it may appear, plus an independent `added`.
  template <std::size_t Count>
  void assign(std::size_t unknown, const term (&sum)[Count], gaussian added = {}) {
    const gaussian value = of(sum);
    const row shared = covariances_with(sum);
    for (std::size_t i = 0; i < size_; ++i)
      covariances_[i][unknown] = covariances_[unknown][i] = shared[i];
    means_[unknown] = value.mean + added.mean;
    covariances_[unknown][unknown] = value.variance + added.variance;
  }
  void reset(std::size_t unknown, gaussian value = {}) { assign(unknown, {{unknown, 0}}, value); }
  void add(std::size_t unknown, gaussian added) {
    means_[unknown] += added.mean;
    covariances_[unknown][unknown] += added.variance;
  }

  // The same random amount, of mean 0, to each.
  void add_to_all(std::initializer_list<std::size_t> unknowns, double variance) {
    for (const std::size_t one : unknowns) {
      for (const std::size_t other : unknowns) covariances_[one][other] += variance;
    }
  }

  // Takes in a noisy measurement of the sum.
  template <std::size_t Count>
  void observe(const term (&sum)[Count], gaussian measured) {
    const gaussian expected = of(sum);
    if (expected.variance + measured.variance <= 0) return;
    const double precision = 1 / (expected.variance + measured.variance);
    const row shared = covariances_with(sum);
    for (std::size_t i = 0; i < size_; ++i) {
      const double gain = shared[i] * precision;
      means_[i] += gain * (measured.mean - expected.mean);
      for (std::size_t k = 0; k < size_; ++k) covariances_[i][k] -= gain * shared[k];
    }
  }

 private:
  using row = std::array<double, capacity>;

  template <std::size_t Count>
  row covariances_with(const term (&sum)[Count]) const {
    row result;  // only the first `size_` are read
    for (std::size_t i = 0; i < size_; ++i) {
      double total = 0;
      for (const term& each : sum) total += each.weight * covariances_[each.unknown][i];
      result[i] = total;
    }
    return result;
  }

  std::size_t size_ = 0;
  row means_{};
  std::array<row, capacity> covariances_{};
};

}  // namespace perfcheck
