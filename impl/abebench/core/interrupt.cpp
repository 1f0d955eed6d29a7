#include "abebench/core/interrupt.h"

#include <utility>

namespace abebench {
namespace {

thread_local Interruptible* innermost = nullptr;

}  // namespace

Interruptible::Interruptible(bool (*is_wanted)())
    : is_wanted_(is_wanted), outer_(std::exchange(innermost, this)) {}

Interruptible::~Interruptible() { innermost = outer_; }

void Interruptible::poll() {
  Interruptible* const scope = innermost;
  if (!scope) return;
  scope->wanted_ = scope->wanted_ || scope->is_wanted_();
  if (scope->wanted_) throw Interrupted();
}

}  // namespace abebench
