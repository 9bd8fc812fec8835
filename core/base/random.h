#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

namespace outspan {

// Numbers that depend only on (seed, purpose, index), so a resumed run draws what an unbroken one would.
// This is SplitMix64 with its own distributions, because the standard library's differ between implementations.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view purpose, std::uint64_t index = 0) : state_(seed) {
    for (const unsigned char letter : purpose) state_ = next() ^ letter;
    state_ = next() ^ index;
    state_ = next();
  }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  // In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  // In [0, count).
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(uniform() * static_cast<double>(count)); }

  bool chance(double probability) { return uniform() < probability; }

  template <class Items>
  void shuffle(Items& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace outspan
