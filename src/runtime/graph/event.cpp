#include "runtime/graph/event.hpp"

#include "runtime/graph/queue.hpp"
#include "runtime/graph/race_watch.hpp"
#include "runtime/graph/ready_list.hpp"

namespace weft {

Event::Event(Context& context) : context_(context), context_owner_(&context) {
  if (context.order)
    race_watch_ = std::make_unique<RaceWatch>();
  ++context.gates;
}

Event::Event(Context& context, Queue* queue, Device& device, cl_command_type type)
    : context_(context), context_owner_(queue ? nullptr : &context), queue_(queue),
      device_(&device), type_(type), profiled_(queue && queue->profiles()), status_(CL_QUEUED) {
  if (context.order && queue) [[unlikely]]
    race_watch_ = std::make_unique<RaceWatch>();
  if (is_gate())
    ++context.gates;
}

Event::~Event() {
  if (is_gate() && !status_.settled() && edges_.empty())
    --context_.gates;
  for (; !registrations_.empty(); registrations_.pop_back())
    cancel_callback();
}

cl_int Event::reveal_status() const {
  const cl_int now = status();
  if (race_watch_ && now <= CL_RUNNING) [[unlikely]]
    context_.order->reveal(race_watch_->past);
  return now;
}

cl_int Event::wait() {
  // Libraries wait for old events to limit their lists, and that need not end a chain.
  if (queue_ && (!status_.settled() || !queue_->holds_launches()))
    queue_->flush();
  if (!status_.settled()) {
    const ReadyList::Suspension suspension;
    if (device_)
      device_->assist(status_.word());
    status_.sleep();
  }
  return reveal_status();
}

void Event::add_callback(cl_int trigger, Callback callback, void* user_data) {
  std::unique_lock lock(context_.graph_mutex);
  has_callbacks_ = true;
  const cl_int now = status();
  if (now > trigger) {
    reserve_callback();
    registrations_.push_back({trigger, callback, user_data});
    return;
  }
  lock.unlock();
  const Ref<Event> alive(this);
  if (trigger != CL_SUBMITTED)
    reveal_status();
  callback(this, now < 0 ? now : trigger, user_data);
}

bool Event::set_user_status(cl_int status) {
  if (user_status_set_.exchange(true))
    return false;
  const Ref<Event> alive(this);
  if (race_watch_)
    context_.order->set_by_host(*race_watch_);
  ReadyList ready;
  settle(status, ready);
  ready.run();
  return true;
}

void Event::progress(cl_int status) {
  status_.set(status);
  if (has_callbacks_) {
    const std::lock_guard lock(context_.graph_mutex);
    post_due_callbacks();
  }
}

void Event::settle(cl_int status, ReadyList& ready) {
  {
    const std::lock_guard lock(context_.graph_mutex);
    if (queue_)
      queue_->unlink(static_cast<Command&>(*this));
    status_.set(status);
    if (is_gate())
      --context_.gates;
    for (const Edge& edge : edges_) {
      edge.dependant->inherit_past(*this);
      edge.dependant->predecessor_settled(status, edge.blocks, ready);
    }
    edges_.clear();
    post_due_callbacks();
  }
  status_.wake();
}

void Event::publish(Ticket ticket, ReadyList& ready) {
  const std::lock_guard lock(context_.graph_mutex);
  ticket_ = ticket;
  for (Edge& edge : edges_)
    if (edge.blocks && edge.dependant->follow(*this)) {
      edge.blocks = false;
      edge.dependant->unblock(ready);
    }
}

void Event::post_due_callbacks() {
  const cl_int now = status();
  const auto due = [now](const Registration& entry) { return entry.trigger >= now; };
  for (const cl_int trigger : {CL_SUBMITTED, CL_RUNNING, CL_COMPLETE})
    for (const Registration& entry : registrations_)
      if (entry.trigger == trigger && due(entry))
        post_callback([event = Ref<Event>(this), entry, now] {
          if (entry.trigger != CL_SUBMITTED)
            event->reveal_status();
          entry.callback(event.get(), now < 0 ? now : entry.trigger, entry.user_data);
        });
  std::erase_if(registrations_, due);
}

} // namespace weft
