#pragma once

namespace outspan {

// A visitor for std::variant, made of one lambda for each alternative.
template <class... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};

}  // namespace outspan
