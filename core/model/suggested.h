#pragma once

#include <string>
#include <vector>

namespace outspan {

// A row of resources/models.json.
struct SuggestedModel {
  std::string name;  // on the Hub
  int millions = 0;  // of parameters, without heads
  std::string languages;
  std::string licence;
  bool answers = false;     // it has been trained to answer questions
  bool downloaded = false;  // as of this call
};

// Models that are known to work, for a user to choose from. Needs no network.
std::vector<SuggestedModel> suggested_models();

}  // namespace outspan
