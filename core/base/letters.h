#pragma once

#include <string>

namespace outspan {

// Counts from 0 as spreadsheets name their columns: A to Z, then AA.
inline std::string letters_for(int index) {
  std::string letters;
  for (int rest = index; rest >= 0; rest = rest / 26 - 1) letters.insert(0, 1, static_cast<char>('A' + rest % 26));
  return letters;
}

}  // namespace outspan
