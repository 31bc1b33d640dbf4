#pragma once

#include "runtime/core/context.hpp"
#include "runtime/memory/interval_set.hpp"

namespace weft {

class Storage;
namespace races {
class History;
}

enum class Use : uint8_t {
  read,
  update,    ///< May write any of the bytes; the others keep their value
  overwrite, ///< The old value of every byte is lost
};

/// Makes the copies that a Storage plans, each by one device.
class Courier {
public:
  /// A copy that has been ordered. Its courier calls Storage::arrived when it ends.
  struct Shipment {
    Location to;
    Interval bytes;
  };

  // Both are called under the storage's mutex, so they start nothing.
  virtual Shipment& order(Storage& storage, Shipment shipment, Device& device, const Copy& copy,
                          std::span<Shipment* const> after) = 0;
  /// Told of each copy that the caller of Storage::fetch must wait for.
  virtual void await(Shipment& shipment) = 0;

protected:
  ~Courier() = default;
};

/// The bytes of a memory object and of all its views: one copy in each location that has used them,
/// and a record of which bytes are current in which copy. Bytes never written are current nowhere.
class Storage {
public:
  /// `host` is the host's copy if there is one already.
  Storage(Context& context, uint64_t size, std::shared_ptr<void> host);
  ~Storage();

  /// Makes the host's copy the only one, for memory that every device reaches.
  void share_host_copy() { shared_ = true; }
  bool is_shared() const { return shared_; }
  uint64_t size() const { return size_; }

  /// Allocates the copy on first use.
  Address address(Location location);
  /// Makes memory that the storage does not own its copy at a device's location, in place of any
  /// that was lent before. False if it has a copy of its own there.
  bool borrow(Location location, Address address);
  bool on_device(Location location) const { return location != host_location && !shared_; }

  /// Whether the bytes are current there, or on their way.
  bool holds(Location location, Interval bytes);
  /// Whether fetch() would leave nothing to wait for.
  bool ready_for(Location location, Interval bytes, Use use);
  /// Orders copies of the stale bytes that `use` needs, and names all copies to wait for, including
  /// those that other commands ordered.
  void fetch(Location location, Interval bytes, Use use, Courier& courier);
  void arrived(const Courier::Shipment& shipment, bool whole);
  /// Makes every other copy of the bytes stale.
  void written(Location location, Interval bytes);
  /// Whether written() has been called since this last was.
  bool take_changed() { return changed_.exchange(false, std::memory_order_relaxed); }

  std::unique_ptr<races::History> history; ///< If the context has an order

private:
  using Shipments = std::vector<Courier::Shipment*>;

  struct Replica {
    std::atomic<Address> address = 0;
    bool is_borrowed = false;
    IntervalSet current; ///< Includes bytes that are arriving
    Shipments arrivals;
  };

  bool tracked() const { return replicas_.size() > 1 && !shared_; }

  // These need the mutex.
  Address allocate(Location location);
  bool is_stale(Location location, Interval bytes) const;
  void plan(Location to, Interval bytes, Courier& courier);
  void plan_copy(Location to, Location from, Interval bytes, Courier& courier);
  void add_arrivals(Location location, Interval bytes, Shipments& found) const;

  Context& context_;
  uint64_t size_;
  bool shared_ = false;
  std::atomic<bool> changed_ = false;
  std::mutex mutex_;
  std::shared_ptr<void> host_;
  std::vector<Replica> replicas_; ///< By location
};

} // namespace weft
