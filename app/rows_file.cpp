#include "app/rows_file.h"

#include "app/data_input.h"
#include "core/data/formats/csv.h"
#include "core/data/read.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

// A table that was answered before keeps its earlier answers.
std::string unused_name(const std::string& wanted, const Names& header) {
  std::string name = wanted;
  for (int number = 2; std::ranges::count(header, name) > 0; ++number) name = strf("{}_{}", wanted, number);
  return name;
}

}  // namespace

RowsFile::RowsFile(const std::vector<Path>& data, Path output) : output_(std::move(output)) {
  if (lowercase(output_.extension().string()) != ".csv")
    throw InputError("--rows-file writes CSV; end its name in .csv.");
  const std::vector<Path> files = list_data_files(data.front());
  if (data.size() > 1 || files.size() > 1) throw InputError("--rows-file holds one table; name one data file.");
  row_questions_ = check_dataset(files.front(), data_options()).report.row_questions;
  if (row_questions_.empty()) {
    throw InputError(
        strf("{} does not have one question in each row, which --rows-file needs; use -o.", files.front().string()));
  }
  table_ = read_source_table(files.front(), data_options());
}

void RowsFile::write(const Predictions& predictions) const {
  write_pieces(output_, [&](const ByteSink& sink) {
    Names header = table_.header;
    for (const char* added : {"predicted", "confidence"}) header.push_back(unused_name(added, header));
    sink(csv_row(header));
    for (std::size_t row = 0; row < table_.rows.size(); ++row) {
      const std::size_t question = row_questions_.at(row);
      const bool answered = question < predictions.size() && !predictions[question].missing();
      const Candidate best = answered ? predictions[question].candidates.front() : Candidate{};
      Names cells = table_.rows[row];
      cells.push_back(best.text);
      cells.push_back(best.probability ? strf("{}", *best.probability) : "");
      sink(csv_row(cells));
    }
  });
}

}  // namespace outspan
