#include "core/engine/safetensors.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <fstream>

#include "core/base/error.h"
#include "core/base/json.h"

namespace outspan {
namespace {

constexpr std::uint64_t max_header_bytes = 100'000'000;  // the format's own limit

const std::map<std::string, at::ScalarType> types = {
    {"F64", at::kDouble}, {"F32", at::kFloat}, {"F16", at::kHalf}, {"BF16", at::kBFloat16}, {"I64", at::kLong},
    {"I32", at::kInt},    {"I16", at::kShort}, {"I8", at::kChar},  {"U8", at::kByte},       {"BOOL", at::kBool}};

struct Entry {
  std::string name;
  at::ScalarType type;
  std::vector<std::int64_t> shape;
  std::uint64_t begin;
  std::uint64_t end;
};

[[noreturn]] void refuse(const Path& file, const std::string& problem) {
  throw InputError(strf("{} is damaged: {}; download or save the model again.", file.string(), problem));
}

Entry parse_entry(const std::string& name, const Json& json, const Path& file) {
  const auto type = types.find(json.at("dtype").get<std::string>());
  if (type == types.end()) {
    throw InputError(strf("{} stores '{}' as {}, which Outspan cannot read; save the model in fp32, fp16 or bf16.",
                          file.string(), name, json.at("dtype").dump()));
  }
  const auto count = [&](const Json& number) {
    if (!number.is_number_unsigned() || number.get<std::int64_t>() < 0) {
      refuse(file, strf("'{}' has a size that is not a count", name));
    }
    return number.get<std::uint64_t>();
  };
  Entry entry{name, type->second, {}, count(json.at("data_offsets").at(0)), count(json.at("data_offsets").at(1))};
  std::uint64_t bytes = at::elementSize(entry.type);
  std::int64_t stride = 1;  // must fit too, even where an empty dimension leaves no bytes
  bool overflowed = false;
  for (const Json& size : json.at("shape")) {
    entry.shape.push_back(static_cast<std::int64_t>(count(size)));
    overflowed |= __builtin_mul_overflow(bytes, count(size), &bytes);
    overflowed |= __builtin_mul_overflow(stride, std::max<std::uint64_t>(count(size), 1), &stride);
  }
  if (overflowed || entry.end < entry.begin || bytes != entry.end - entry.begin) {
    refuse(file, strf("the shape of '{}' does not match its bytes", name));
  }
  return entry;
}

// In the order of their bytes, which must fill the rest of the file exactly.
std::vector<Entry> parse_header(const std::string& text, std::uint64_t data_bytes, const Path& file) {
  std::vector<Entry> entries;
  try {
    const Json header = parse_json(text, file.string());
    for (const auto& [name, json] : header.items()) {
      if (name != "__metadata__") entries.push_back(parse_entry(name, json, file));
    }
  } catch (const Json::exception&) {
    refuse(file, "its header does not describe tensors");
  }
  std::ranges::sort(entries, {}, [](const Entry& entry) { return std::pair(entry.begin, entry.end); });
  std::uint64_t reached = 0;
  for (const Entry& entry : entries) {
    if (entry.begin != reached) refuse(file, strf("'{}' does not begin where the tensor before it ends", entry.name));
    reached = entry.end;
  }
  if (reached != data_bytes) {
    refuse(file, strf("it holds {} bytes of tensors where its header promises {}", data_bytes, reached));
  }
  return entries;
}

}  // namespace

NamedTensors read_safetensors(const Path& file, Loading loading) {
  std::ifstream stream(file, std::ios::binary);
  std::error_code error;
  const std::uint64_t size = fs::file_size(file, error);
  if (error || !stream) throw InputError(strf("{} cannot be read; check the path and its permissions.", file.string()));
  const auto read = [&](void* target, std::uint64_t bytes) {
    if (!stream.read(static_cast<char*>(target), static_cast<std::streamsize>(bytes))) refuse(file, "it is cut short");
  };

  std::uint64_t header_bytes = 0;
  read(&header_bytes, sizeof header_bytes);
  if (header_bytes > max_header_bytes) refuse(file, "it is not a safetensors file (a Git LFS pointer, perhaps)");
  if (header_bytes > size - sizeof header_bytes) refuse(file, "it is cut short");
  std::string header(header_bytes, ' ');
  read(header.data(), header_bytes);

  const std::uint64_t data_at = sizeof header_bytes + header_bytes;
  const std::vector<Entry> entries = parse_header(header, size - data_at, file);
  const at::Tensor mapped =
      loading == Loading::map ? at::from_file(file.string(), /*shared=*/false, size, at::kByte) : at::Tensor();
  NamedTensors tensors;
  for (const Entry& entry : entries) {
    const std::uint64_t at = data_at + entry.begin;
    if (mapped.defined() && at % at::elementSize(entry.type) == 0) {
      tensors[entry.name] =
          at::from_blob(mapped.data_ptr<std::uint8_t>() + at, entry.shape, [mapped](void*) {}, entry.type);
      continue;
    }
    const at::Tensor tensor = at::empty(entry.shape, entry.type);
    stream.seekg(static_cast<std::streamoff>(at));
    read(tensor.data_ptr(), tensor.nbytes());
    tensors[entry.name] = tensor;
  }
  return tensors;
}

void encode_safetensors(const NamedTensors& tensors, const ByteSink& sink) {
  Json header = {{"__metadata__", {{"format", "pt"}}}};
  std::uint64_t offset = 0;
  for (const auto& [name, tensor] : tensors) {
    const auto type = std::ranges::find(types, tensor.scalar_type(), [](const auto& pair) { return pair.second; });
    if (type == types.end()) throw Error(strf("Tensor '{}' has a type that safetensors cannot hold.", name));
    header[name] = {
        {"dtype", type->first}, {"shape", tensor.sizes().vec()}, {"data_offsets", {offset, offset + tensor.nbytes()}}};
    offset += tensor.nbytes();
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const std::uint64_t header_bytes = text.size();
  sink({reinterpret_cast<const char*>(&header_bytes), sizeof header_bytes});
  sink(text);
  for (const auto& [name, tensor] : tensors) {
    const at::Tensor plain = tensor.detach().cpu().contiguous();
    sink({static_cast<const char*>(plain.data_ptr()), plain.nbytes()});
  }
}

void write_safetensors(const Path& file, const NamedTensors& tensors) {
  write_pieces(file, [&](const ByteSink& sink) { encode_safetensors(tensors, sink); });
}

}  // namespace outspan
