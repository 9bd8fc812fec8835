#include "core/data/formats/containers/zipped_xml.h"

#include "core/data/formats/containers/containers.h"
#include "core/data/formats/limits.h"

#ifdef OUTSPAN_XLSX
#include <expat.h>

// clang-format off: each needs those before it
#include <mz.h>
#include <mz_strm.h>
#include <mz_zip.h>
#include <mz_zip_rw.h>
// clang-format on
#endif

namespace outspan {

void ZippedXml::count(std::size_t bytes) {
  if (bytes > bytes_left_) refuse_unpacked_size(file_.string());
  bytes_left_ -= bytes;
}

void ZippedXml::fail() const {
  throw InputError(
      strf("{} is damaged, or is not an Excel workbook; save it again as .xlsx or CSV UTF-8.", file_.string()));
}

#ifndef OUTSPAN_XLSX

ZippedXml::ZippedXml(std::string_view /*bytes*/, Path file) : file_(std::move(file)), bytes_left_(0) {
  refuse_without("minizip-ng and Expat", file_);
}

bool ZippedXml::read(const std::string& /*part*/, const XmlVisitor& /*visitor*/) {
  return false;
}

#else

namespace {

std::string_view local_name(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

// Keeps an exception from passing through Expat, which is C.
struct XmlVisit {
  const XmlVisitor& visitor;
  std::exception_ptr failure;

  static void call(void* data, const auto& action) {
    auto& visit = *static_cast<XmlVisit*>(data);
    try {
      if (!visit.failure) action(visit.visitor);
    } catch (...) {
      visit.failure = std::current_exception();
    }
  }

  static void open(void* data, const char* name, const char** pairs) {
    call(data, [&](const XmlVisitor& visitor) {
      XmlVisitor::Attributes attributes;
      for (; *pairs; pairs += 2) attributes[local_name(pairs[0])] = pairs[1];
      visitor.open(local_name(name), attributes);
    });
  }

  static void close(void* data, const char* name) {
    call(data, [&](const XmlVisitor& visitor) { visitor.close(local_name(name)); });
  }

  static void text(void* data, const char* bytes, int size) {
    call(data, [&](const XmlVisitor& visitor) { visitor.text({bytes, static_cast<std::size_t>(size)}); });
  }
};

}  // namespace

ZippedXml::ZippedXml(std::string_view bytes, Path file)
    : file_(std::move(file)),
      bytes_left_(max_unpacked_bytes(bytes.size())),
      zip_(mz_zip_reader_create(), [](void* zip) { mz_zip_reader_delete(&zip); }) {
  if (bytes.size() > INT32_MAX) refuse_unpacked_size(file_.string());
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  if (mz_zip_reader_open_buffer(zip_.get(), data, static_cast<std::int32_t>(bytes.size()), 0) != MZ_OK) fail();
}

bool ZippedXml::read(const std::string& part, const XmlVisitor& visitor) {
  if (mz_zip_reader_locate_entry(zip_.get(), part.c_str(), /*ignore_case=*/1) != MZ_OK) return false;
  if (mz_zip_reader_entry_open(zip_.get()) != MZ_OK) fail();
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(nullptr), XML_ParserFree);
  XmlVisit visit{visitor};
  XML_SetUserData(parser.get(), &visit);
  XML_SetElementHandler(parser.get(), XmlVisit::open, XmlVisit::close);
  XML_SetCharacterDataHandler(parser.get(), XmlVisit::text);
  std::vector<char> buffer(std::size_t{1} << 16);
  for (int size = 1; size > 0;) {
    size = mz_zip_reader_entry_read(zip_.get(), buffer.data(), static_cast<std::int32_t>(buffer.size()));
    if (size < 0) fail();
    count(size);
    const bool sound = XML_Parse(parser.get(), buffer.data(), size, size == 0 ? 1 : 0) == XML_STATUS_OK;
    if (visit.failure) std::rethrow_exception(visit.failure);
    if (!sound) fail();
  }
  if (mz_zip_reader_entry_close(zip_.get()) != MZ_OK) fail();
  return true;
}

#endif

}  // namespace outspan
