#include "pending.h"

#include <map>

#include "evaluate.h"
#include "interrupt.h"

namespace abebench::python {
namespace {

// They are never freed, because Python may keep their elements to the very end.
std::map<const Groups*, Context>& all_contexts() {
  static auto& all = *new std::map<const Groups*, Context>;
  return all;
}

}  // namespace

Context& Context::of(const Groups& groups) {
  return all_contexts().try_emplace(&groups, Context(groups)).first->second;
}

Context& Context::counting() {
  if (!counting_) {
    auto* made = new Counts{{}, pairing::CountingGroups(groups)};
    counting_ = &of(made->done);
    counting_->counts = made;
  }
  return *counting_;
}

void Context::settle() {
  until_done([&] { evaluate(*this); });
}

void Context::settle_all() {
  for (auto& [groups, context] : all_contexts()) context.settle();
}

}  // namespace abebench::python
