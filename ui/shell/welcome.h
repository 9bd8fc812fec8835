#pragma once

#include <functional>

#include "ui/common/widgets.h"
#include "ui/session/session.h"

namespace outspan {

// Tells a newcomer that the results on show are a sample, and what to do next. Once dismissed, it stays away.
class Welcome : public QWidget {
 public:
  Welcome(Session& session, const std::function<void()>& open_first_study);

  static bool is_due(const Workspace& workspace);
};

}  // namespace outspan
