#include "core/text/tokenizers/piece_trie.h"

#include <algorithm>

namespace outspan {

PieceTrie::PieceTrie(std::vector<Entry> pieces) : nodes_(1), bytes_(1, '\0') {
  std::sort(pieces.begin(), pieces.end());
  struct Branch {
    std::uint32_t node = 0;
    std::size_t depth = 0;
    std::size_t first = 0;  // the pieces [first, last) pass through the node
    std::size_t last = 0;
  };
  std::vector<Branch> waiting = {{.last = pieces.size()}};
  while (!waiting.empty()) {
    auto [node, depth, first, last] = waiting.back();
    waiting.pop_back();
    for (; first < last && pieces[first].first.size() == depth; ++first) nodes_[node].id = pieces[first].second;
    nodes_[node].first_child = nodes_.size();
    while (first < last) {
      const char byte = pieces[first].first[depth];
      Branch child{static_cast<std::uint32_t>(nodes_.size()), depth + 1, first, first};
      while (child.last < last && pieces[child.last].first[depth] == byte) ++child.last;
      if (depth == 0) first_nodes_[static_cast<unsigned char>(byte)] = child.node;
      ++nodes_[node].children;
      nodes_.emplace_back();
      bytes_ += byte;
      waiting.push_back(child);
      first = child.last;
    }
  }
}

}  // namespace outspan
