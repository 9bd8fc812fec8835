#include <set>

#include "core/text/unicode.h"
#include "ui/analyse/sheets.h"

namespace outspan {
namespace {

// The commonest first. Filters ignore a tag's letter case, so "Dates" and "dates" are one tag.
std::vector<Slice> slices_by_tag(const Analysed& in) {
  std::set<std::string> spellings;
  for (const auto& [row, marks] : in.context.marks) spellings.insert(marks.tags.begin(), marks.tags.end());
  std::set<std::string> seen;
  std::vector<Slice> slices;
  for (const std::string& tag : spellings) {
    if (seen.insert(lowercase(tag)).second) slices.push_back(in.slice(tag, "tag = " + filter_text(tag)));
  }
  std::ranges::stable_sort(slices, std::greater(), [](const Slice& slice) { return slice.rows.size(); });
  return slices;
}

}  // namespace

Sheet tags_sheet(const Analysed& in) {
  if (std::ranges::none_of(in.rows, [&](Row row) { return in.context.marks.contains(row); })) {
    return {"Scores by tag", "None of these questions has a tag yet. In Compare, press T to tag the one in view."};
  }
  Sheet sheet = sliced_sheet(
      in, "tag",
      {{"Tags", slices_by_tag(in)},
       {"Other marks",
        {in.slice("Starred", "starred"), in.slice("With a note", "noted"), in.slice("Without a tag", "not tagged")}}});
  sheet.note += " A question with several tags counts under each.";
  return sheet;
}

}  // namespace outspan
