#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/store/answers/answers.h"
#include "ui/session/session.h"

namespace outspan {

// What the user wants to see. The workspace may not have it.
struct ComparisonWish {
  std::string split;
  Names models;  // ids
  std::optional<CompareRequest> request;
  bool remembered = false;  // from when the workspace was last open, so the split may have lost its models
};

// A split with every model that has answered it.
struct LoadedSplit {
  Catalogue catalogue;
  Split split;
  Comparison comparison;
  std::map<std::string, StoredModel> stored;  // by id; a vote made in Analyse is not among them
  Names problems;
};

// Loads the split that suits `wish`, taking what it can from `before`, and turns the wish's request into a split,
// models and a filter. It reads files, so call it in the background.
LoadedSplit load_split(const Workspace& workspace, const Snapshot& snapshot, const LoadedSplit& before,
                       ComparisonWish& wish);

// The wished models that the comparison has. If it has none: baseline, augmented, MLM-QAlt and ensemble, with other
// models in the place of those that are absent.
Models models_to_show(const Comparison& comparison, const Names& wished);

}  // namespace outspan
