#pragma once

#include <ATen/core/Tensor.h>

namespace outspan {

// Rotary positions (Su et al., 2021): each pair of a query's or key's numbers turns by an angle that grows with its
// position, so that their product depends on their distance. Number i is paired with i + D/2.
struct Rotation {
  at::Tensor cosines, signed_sines;  // [T, 1, 1, D]; the sines of the first half are negated
};

// qkv [T, 3, heads, D] with its queries and keys turned in fp32, and its values as they were.
at::Tensor rotated(const at::Tensor& qkv, const Rotation& rotation);

}  // namespace outspan
