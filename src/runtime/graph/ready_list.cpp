#include "runtime/graph/ready_list.hpp"

#include "runtime/graph/command.hpp"

namespace weft {
namespace {

thread_local ReadyList* running = nullptr;

} // namespace

void ReadyList::push(Command& command) {
  command.next_ready_ = nullptr;
  (first_ ? last_->next_ready_ : first_) = &command;
  last_ = &command;
}

void ReadyList::run() {
  if (!first_)
    return;
  ReadyList* const outer = std::exchange(running, this);
  while (first_)
    std::exchange(first_, first_->next_ready_)->advance(*this);
  running = outer;
}

void ReadyList::resume(Command& command) {
  if (running)
    return running->push(command);
  ReadyList list;
  list.push(command);
  list.run();
}

ReadyList::Suspension::Suspension() : outer_(std::exchange(running, nullptr)) {
  if (outer_)
    outer_->run();
}

ReadyList::Suspension::~Suspension() {
  running = outer_;
}

} // namespace weft
