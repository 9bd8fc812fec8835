#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/base/files.h"
#include "core/base/names.h"
#include "core/data/check.h"
#include "core/data/formats/value.h"

// Every container (JSON, CSV, Parquet, Arrow, a workbook) yields the same records.

namespace outspan {

// A row, or a passage with its questions.
struct Record {
  Value fields;  // an object
  RecordPlace place;
};

struct Container {
  std::string format;    // for people: "JSON", "Parquet"
  bool revised = false;  // see DataReport::revised
};

struct RecordReader {
  // A table's header is the row that has one of each.
  Names passage_columns;
  Names question_columns;
  // A JSON object with one of these is a record, or else a whole table by columns.
  Names question_keys;

  std::function<void(const Container&)> begin = [](const Container&) {};
  std::function<void(const Record&)> record;
  // After the records in an object such as SQuAD's article: its other members, and how many records it held.
  std::function<void(const Value&, std::size_t)> wrapper = [](const Value&, std::size_t) {};
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

// The file's bytes. Throws InputError, which ends in `remedy`, if it is past the limit.
std::string read_data_bytes(const Path& file, std::string_view remedy = "split it into a folder of files");

// Undoes gzip, and turns UTF-16 with a byte-order mark into UTF-8. The result points into `bytes` or `unpacked`.
std::string_view unpack(std::string_view bytes, const Path& file, std::string& unpacked);

// Unpacks and decodes the bytes, and hands over each record in turn. Throws InputError.
void read_records(std::string_view bytes, const Path& file, const RecordReader& reader);

// As read_records, for as long as `wanted` returns true.
void sample_records(std::string_view bytes, const Path& file, RecordReader reader,
                    const std::function<bool(const Record&)>& wanted);

}  // namespace outspan
