#pragma once

#include "base/error.h"

namespace warpscope {

/// A live page has no compiler, and lacks the code of this launch. That says nothing about whether
/// the launch is legal, so no view may call it one that cannot run.
class NotCarried : public Error {
 public:
  NotCarried()
      : Error(tr("This page has no compiler, and does not carry the code of that launch. The "
                 "desktop program can show it.")) {}
};

}  // namespace warpscope
