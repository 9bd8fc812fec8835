#pragma once

#include <QObject>
#include <vector>

#include "core/base/json.h"
#include "core/base/names.h"

namespace outspan {

using Place = Json::json_pointer;

// The experiment being edited. It may be invalid in any way, so reading a place that is not there gives null.
// It holds one spelling of the file: plain keys, a list wherever one is allowed, and objects for a stage's data.
class Draft : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  const Json& document() const { return document_; }
  const Json& at(const Place& place) const;
  std::string text_at(const Place& place) const;
  // A list's texts, or the one text.
  Names texts_at(const Place& place) const;
  Names keys_at(const Place& place) const;
  // The places of a list's items.
  std::vector<Place> items_at(const Place& place) const;

  // Null removes the value. Forms stay as they are, so that typing is not disturbed.
  void set(const Place& place, Json value);

  // These can be undone, and make forms be built again.
  void reshape(const Place& place, Json value);
  void append(const Place& list, Json value);
  void replace(Json document);

  // As replace, for text that is being typed: it leaves forms alone.
  void retype(Json document);

  bool can_undo() const { return !history_.empty(); }
  void undo();

  // With the short forms that a person would write.
  Json for_saving() const;

 Q_SIGNALS:
  void changed();
  void reshaped();

 private:
  void put(const Place& place, Json value);
  void remember();

  Json document_;
  std::vector<Json> history_;
};

}  // namespace outspan
