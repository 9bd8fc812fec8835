#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/reporter.h"
#include "core/engine/safetensors.h"
#include "core/model/layout.h"
#include "core/text/tokenizer.h"

namespace outspan {

// By the names of slots_of(). A gradient has the same form, less the weights that its loss does not touch.
using Weights = NamedTensors;

struct Model {
  std::string name;  // as the user gave it
  Path folder;
  EncoderConfig config;
  Tokenizer tokenizer;
  Weights weights;  // fp32, on the CPU

  bool has(Part part) const;
};

// The encoder and whichever heads the model has. `name` is a Hub name or a folder. Throws InputError if it is broken.
Model load_model(const std::string& name, const Reporter& reporter = {}, Loading loading = Loading::copy);

// Writes a Transformers model folder: these weights, with the model's configuration and tokenizer.
void save_model(const Model& model, const Weights& weights, const Path& folder);

// Gives the model a new head, initialised as Transformers would.
void add_head(Model& model, Part head, std::uint64_t seed);

void remove_head(Model& model, Part head);

// Throws InputError unless the lender has a masked-LM head for the same vocabulary and width.
void borrow_mlm_head(Model& model, const Model& lender);

// The mean of the models' weights. A head that some of them lack is left out.
Model average_models(const Names& names, const Reporter& reporter);

Weights moved_to(const Weights& weights, at::Device place);

std::vector<at::Tensor> tensors_of(const Weights& weights);

}  // namespace outspan
