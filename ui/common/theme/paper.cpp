#include "ui/common/theme/paper.h"

#include <utility>

namespace outspan {
namespace {

thread_local const PaperColors* innermost = nullptr;

}  // namespace

PaperColors::PaperColors(bool grey) : grey_(grey), outer_(std::exchange(innermost, this)) {}

PaperColors::~PaperColors() {
  innermost = outer_;
}

const PaperColors* PaperColors::current() {
  return innermost;
}

}  // namespace outspan
