#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/extension_type.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <parquet/arrow/reader.h>
#include <parquet/exception.h>

#include "core/data/formats/containers/arrow_module.h"

namespace outspan {
namespace {

using Sink = std::function<void(std::string_view)>;

class RowWriter {
 public:
  RowWriter(std::size_t max_bytes, const Sink& sink) : left_(max_bytes), sink_(sink) {}

  arrow::Status write(const arrow::RecordBatch& batch) {
    ARROW_RETURN_NOT_OK(batch.ValidateFull());
    for (std::int64_t row = 0; row < batch.num_rows(); ++row) {
      out_ += out_.empty() ? '[' : ',';
      add_object(batch.schema()->fields(), batch.columns(), row);
      if (full()) return arrow::Status::OutOfMemory("past the limit");
      if (out_.size() < 1 << 20 && row + 1 < batch.num_rows()) continue;
      left_ -= out_.size();
      sink_(out_ += ']');
      out_.clear();
    }
    return arrow::Status::OK();
  }

 private:
  // A dictionary can repeat a long text without end, so what is written counts as well as what Arrow allocates.
  bool full() const { return out_.size() > left_; }

  void add_text(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    out_ += '"';
    for (const char byte : text) {
      if (byte == '"' || byte == '\\') out_ += '\\';
      if (static_cast<unsigned char>(byte) >= ' ') {
        out_ += byte;
      } else {
        out_ += {'\\', 'u', '0', '0', digits[byte >> 4], digits[byte & 15]};
      }
    }
    out_ += '"';
  }

  void add_object(const arrow::FieldVector& fields, const arrow::ArrayVector& arrays, std::int64_t row) {
    out_ += '{';
    for (std::size_t i = 0; i < fields.size() && !full(); ++i) {
      if (i > 0) out_ += ',';
      add_text(fields[i]->name());
      out_ += ':';
      add_value(*arrays[i], row);
    }
    out_ += '}';
  }

  template <class List>
  void add_list(const arrow::Array& array, std::int64_t row) {
    const auto& list = static_cast<const List&>(array);
    out_ += '[';
    for (std::int64_t i = 0; i < list.value_length(row) && !full(); ++i) {
      if (i > 0) out_ += ',';
      add_value(*list.values(), list.value_offset(row) + i);
    }
    out_ += ']';
  }

  void add_scalar(const arrow::Array& array, std::int64_t row) {
    const auto scalar = array.GetScalar(row);
    const arrow::Type::type type = array.type_id();
    const bool bare = type == arrow::Type::BOOL || arrow::is_integer(type) || arrow::is_floating(type);
    const std::string text = scalar.ok() && !arrow::is_binary_like(type) ? (*scalar)->ToString() : "nan";
    if (text == "nan" || text.ends_with("inf")) {
      out_ += "null";
    } else if (bare) {
      out_ += text;
    } else {
      add_text(text);
    }
  }

  void add_value(const arrow::Array& array, std::int64_t row) {
    if (array.IsNull(row)) {
      out_ += "null";
      return;
    }
    switch (array.type_id()) {
      case arrow::Type::STRING:
        return add_text(static_cast<const arrow::StringArray&>(array).GetView(row));
      case arrow::Type::LARGE_STRING:
        return add_text(static_cast<const arrow::LargeStringArray&>(array).GetView(row));
      case arrow::Type::STRING_VIEW:
        return add_text(static_cast<const arrow::StringViewArray&>(array).GetView(row));
      case arrow::Type::LIST:
      case arrow::Type::MAP:
        return add_list<arrow::ListArray>(array, row);
      case arrow::Type::LARGE_LIST:
        return add_list<arrow::LargeListArray>(array, row);
      case arrow::Type::FIXED_SIZE_LIST:
        return add_list<arrow::FixedSizeListArray>(array, row);
      case arrow::Type::STRUCT:
        return add_object(array.type()->fields(), static_cast<const arrow::StructArray&>(array).fields(), row);
      case arrow::Type::DICTIONARY: {
        const auto& coded = static_cast<const arrow::DictionaryArray&>(array);
        return add_value(*coded.dictionary(), coded.GetValueIndex(row));
      }
      case arrow::Type::EXTENSION:
        return add_value(*static_cast<const arrow::ExtensionArray&>(array).storage(), row);
      case arrow::Type::LARGE_BINARY:
      case arrow::Type::BINARY_VIEW:
      case arrow::Type::FIXED_SIZE_BINARY:
        out_ += "null";
        return;
      default:
        return add_scalar(array, row);
    }
  }

  std::size_t left_;
  const Sink& sink_;
  std::string out_;
};

arrow::Status write_batches(arrow::RecordBatchReader& batches, RowWriter& writer) {
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const auto batch, batches.Next());
    if (!batch) return arrow::Status::OK();
    ARROW_RETURN_NOT_OK(writer.write(*batch));
  }
}

arrow::Status read_parquet(const std::shared_ptr<arrow::io::BufferReader>& input, arrow::MemoryPool& pool,
                           RowWriter& writer) {
  parquet::ArrowReaderProperties properties(/*use_threads=*/false);
  properties.set_batch_size(1024);
  properties.set_pre_buffer(false);
  parquet::arrow::FileReaderBuilder builder;
  ARROW_RETURN_NOT_OK(builder.Open(input, parquet::ReaderProperties(&pool)));
  ARROW_ASSIGN_OR_RAISE(const auto file, builder.memory_pool(&pool)->properties(properties)->Build());
  ARROW_ASSIGN_OR_RAISE(const auto batches, file->GetRecordBatchReader());
  return write_batches(*batches, writer);
}

arrow::Status read_any(std::string_view bytes, arrow::MemoryPool& pool, RowWriter& writer) {
  const auto input = std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes));
  if (bytes.starts_with("PAR1")) return read_parquet(input, pool, writer);
  arrow::ipc::IpcReadOptions options;
  options.memory_pool = &pool;
  options.use_threads = false;
  if (!bytes.starts_with("ARROW1")) {
    ARROW_ASSIGN_OR_RAISE(const auto stream, arrow::ipc::RecordBatchStreamReader::Open(input, options));
    return write_batches(*stream, writer);
  }
  ARROW_ASSIGN_OR_RAISE(const auto file, arrow::ipc::RecordBatchFileReader::Open(input, options));
  for (int i = 0; i < file->num_record_batches(); ++i) {
    ARROW_ASSIGN_OR_RAISE(const auto batch, file->ReadRecordBatch(i));
    ARROW_RETURN_NOT_OK(writer.write(*batch));
  }
  return arrow::Status::OK();
}

}  // namespace

void outspan_read_arrow(std::string_view bytes, std::size_t max_unpacked, const Sink& sink, ArrowOutcome& outcome) try {
  arrow::ProxyMemoryPool counted(arrow::system_memory_pool());
  arrow::CappedMemoryPool pool(&counted, static_cast<std::int64_t>(max_unpacked));
  RowWriter writer(max_unpacked, sink);
  const arrow::Status status = read_any(bytes, pool, writer);
  // Parquet passes some failures on as text alone.
  outcome.too_large = status.IsOutOfMemory() || status.message().find("Out of memory") != std::string::npos;
  outcome.fault = status.message();
} catch (const parquet::ParquetException& error) {
  outcome.fault = error.what();
}

}  // namespace outspan
