#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/names.h"
#include "core/model/encoder_config.h"

// Which weights a model has, and what Transformers calls them.

namespace outspan {

// One of Outspan's weights, and the tensors of a Transformers file that it stacks: three for Q, K and V, else one.
// Checkpoints hold these names. Those of a layer begin "layer.N.", and those of a norm end in "norm".
struct Slot {
  std::string name;
  Names stored;
  std::vector<std::int64_t> shape;  // of each stored tensor
  std::string twin;                 // the stored name of a tensor that Transformers ties to this one, if any
  bool optional = false;            // a file may lack it, and then it starts as a new head's weight does
  double spread = 0.02;             // the standard deviation of a new matrix
};

struct Slots : std::vector<Slot> {
  Slot& add(const std::string& name, const std::string& stored, std::vector<std::int64_t> shape);
  // NAME.weight and NAME.bias, from the modules in `stored`. The shape is the weight's: [out, in], or a norm's [width].
  void add_module(const std::string& name, const Names& stored, const std::vector<std::int64_t>& shape,
                  bool bias = true);
};

// A file has a head if it holds that head's first slot.
struct Layout {
  Slots encoder, qa_head, mlm_head;

  // The projection onto the vocabulary, whose matrix is the encoder's "words" if the model is tied.
  void add_decoder(const EncoderConfig& config, const std::string& module, const std::string& shared_bias = "");
};

Slots slots_of(const EncoderConfig& config, Part part);

// The names that a tensor of the slot may be stored under, as Transformers has saved it over the years.
Names spellings(const Slot& slot, const std::string& stored, const EncoderConfig& config);

struct ParameterCount {
  std::int64_t total = 0;      // of the encoder, without heads
  std::int64_t in_layers = 0;  // those that every token is multiplied by
};

ParameterCount count_parameters(const EncoderConfig& config);

}  // namespace outspan
