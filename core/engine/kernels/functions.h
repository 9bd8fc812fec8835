#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

// Functions of one number, in plain arithmetic that a compiler can vectorise.

namespace outspan {

// For x <= 0, within 3e-7 of its value. Below -40 it is zero, so that no product of it is a slow denormal.
[[gnu::always_inline]] inline float exponential(float x) {
  constexpr float shift = 0x1.8p23F;  // adding it rounds to a whole number, which lands in the low bits
  const float shifted = x * 1.44269504F + shift;
  const float r = x - (shifted - shift) * 0.693359375F + (shifted - shift) * 2.12194440e-4F;
  const float series = 1 + r * (1 + r * (0.5F + r * (1.F / 6 + r * (1.F / 24 + r * (1.F / 120 + r * (1.F / 720))))));
  const auto bits = std::bit_cast<std::uint32_t>(series) + (std::bit_cast<std::uint32_t>(shifted) << 23);
  return std::bit_cast<float>(bits & -static_cast<std::uint32_t>(x > -40));
}

// The chance that a standard normal number is below x, within 1e-6 (Abramowitz and Stegun, 26.2.19).
[[gnu::always_inline]] inline float normal_share(float x) {
  const float a = std::abs(x) < 6 ? std::abs(x) : 6;
  float power = 3.80036e-5F + a * (4.88906e-5F + a * 5.3830e-6F);
  power = 1 + a * (0.0498673470F + a * (0.0211410061F + a * (0.0032776263F + a * power)));
  for (int squaring = 0; squaring < 4; ++squaring) power *= power;
  return 0.5F + std::copysign(0.5F - 0.5F / power, x);
}

[[gnu::always_inline]] inline float normal_density(float x) {
  return 0.398942280F * exponential(-0.5F * x * x);
}

}  // namespace outspan
