#include "simulator.hpp"

#include "arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <span>
#include <stdexcept>

namespace weft::ptx {
namespace {

constexpr size_t warp_size = 32;
constexpr uint64_t junk = 0xa5a5'a5a5'a5a5'a5a5;

/// The high byte of a generic address.
enum Space : uint8_t { global, shared, local, param, generic };
constexpr unsigned window_shift = 56;

enum class Kind : uint8_t {
  compute,
  move,
  copy,
  load,
  store,
  atomic,
  convert_address,
  test_space,
  active_mask,
  jump,
  table_jump,
  fence,
  barrier,
  meeting,
  exit
};

/// An instruction with its text decided.
struct Step {
  const Instruction* instruction;
  Kind kind = Kind::compute;
  Space space = generic;
  Operation operation;
};

Operation atomic_operation(const Instruction& instruction, Space space) {
  if (instruction.has("cas"))
    return
        [type = instruction.types[0]](uint64_t old, uint64_t expected, uint64_t wanted, uint64_t) {
          return extended(type, old) == extended(type, expected) ? wanted : old;
        };
  if (instruction.has("exch"))
    return [](uint64_t, uint64_t value, uint64_t, uint64_t) { return value; };
  Operation plain =
      operation_of({.name = instruction.modifiers.back(), .types = instruction.types});
  if (instruction.types[0].kind != 'f' || instruction.types[0].bits != 32 || space == shared)
    return plain;
  return [plain](uint64_t old, uint64_t addend, uint64_t, uint64_t) {
    const auto flushed = [](uint64_t bits) {
      return (bits & 0x7f80'0000) == 0 ? bits & 0x8000'0000 : bits;
    };
    return flushed(plain(flushed(old), flushed(addend), 0, 0));
  };
}

Step decode(const Instruction& instruction) {
  static const std::map<std::string, Kind> kinds{{"mov", Kind::move},
                                                 {"copy", Kind::copy},
                                                 {"ld", Kind::load},
                                                 {"st", Kind::store},
                                                 {"atom", Kind::atomic},
                                                 {"cvta", Kind::convert_address},
                                                 {"isspacep", Kind::test_space},
                                                 {"activemask", Kind::active_mask},
                                                 {"bra", Kind::jump},
                                                 {"brx", Kind::table_jump},
                                                 {"fence", Kind::fence},
                                                 {"membar", Kind::fence},
                                                 {"bar", Kind::barrier},
                                                 {"barrier", Kind::barrier},
                                                 {"vote", Kind::meeting},
                                                 {"shfl", Kind::meeting},
                                                 {"ret", Kind::exit},
                                                 {"exit", Kind::exit}};
  Step step{.instruction = &instruction};
  for (const auto& [name, space] :
       {std::pair("global", global), {"shared", shared}, {"local", local}, {"param", param}})
    if (instruction.has(name))
      step.space = space;
  if (const auto found = kinds.find(instruction.name); found != kinds.end())
    step.kind = instruction.has("warp") ? Kind::meeting : found->second;
  if (step.kind == Kind::compute)
    step.operation = operation_of(instruction);
  else if (step.kind == Kind::atomic)
    step.operation = atomic_operation(instruction, step.space);
  return step;
}

struct Thread {
  enum State : uint8_t { running, at_barrier, at_meeting, ended } state = running;
  size_t next = 0;
  std::vector<uint64_t> registers;
  std::vector<char> stack;

  uint64_t read(const Operand& operand) const {
    return registers[operand.place] + operand.constant;
  }
  uint64_t read(const Instruction& instruction, size_t index) const {
    return index < instruction.operands.size() ? read(instruction.operands[index][0]) : 0;
  }
  uint64_t& result(const Instruction& instruction) {
    return registers[instruction.operands[0][0].place];
  }
};

class Block {
public:
  Block(const Kernel& kernel, std::span<const Step> steps, Grid& grid,
        const std::array<unsigned, 3>& id)
      : kernel_(kernel), steps_(steps), grid_(grid),
        shared_(grid.shared_bytes, static_cast<char>(junk)) {
    const auto [width, height, depth] = grid.threads;
    for (unsigned index = 0; index < width * height * depth; ++index) {
      Thread& thread = threads_.emplace_back(
          Thread{.next = kernel.start,
                 .registers = std::vector(kernel.registers, junk),
                 .stack = std::vector(kernel.stack_bytes, static_cast<char>(junk))});
      std::ranges::copy(std::array<uint64_t, sink>{0, index % width, index / width % height,
                                                   index / width / height, width, height, depth,
                                                   id[0], id[1], id[2], index % warp_size},
                        thread.registers.begin());
    }
  }

  void run() {
    const auto any_is = [&](Thread::State state) {
      return std::ranges::find(threads_, state, &Thread::state) != threads_.end();
    };
    while (any_is(Thread::running)) {
      for (Thread& thread : threads_)
        while (thread.state == Thread::running && advance(thread))
          continue;
      for (size_t first = 0; first < threads_.size(); first += warp_size)
        meet(std::span(threads_).subspan(first, std::min(warp_size, threads_.size() - first)));
      if (any_is(Thread::running))
        continue;
      if (any_is(Thread::at_meeting))
        throw std::runtime_error("a lane waits for others that never come");
      for (Thread& thread : threads_)
        if (thread.state == Thread::at_barrier)
          thread.state = Thread::running;
    }
  }

private:
  char* reach(Thread& thread, Space space, uint64_t address, uint64_t size) {
    if (space == generic) {
      space = static_cast<Space>(address >> window_shift);
      address -= uint64_t{space} << window_shift;
    }
    const auto holds = [&](const std::vector<uint64_t>& constant) {
      return address - reinterpret_cast<uint64_t>(constant.data()) <
             constant.size() * sizeof(uint64_t);
    };
    if (address % size != 0)
      throw std::runtime_error("a misaligned access");
    if (space == global &&
        (grid_.is_allocated(address, size) || std::ranges::any_of(kernel_.constants, holds)))
      return reinterpret_cast<char*>(address);
    std::vector<char>& memory = space == shared  ? shared_
                                : space == local ? thread.stack
                                                 : grid_.parameters;
    if (space == global || space > param || address >= memory.size() ||
        address + size > memory.size())
      throw std::runtime_error("an access out of bounds");
    return &memory[address];
  }

  void transfer(Thread& thread, const Step& step) {
    const Instruction& instruction = *step.instruction;
    const Type type = instruction.types[0];
    const bool loads = step.kind == Kind::load;
    const std::vector<Operand>& values = instruction.operands[loads ? 0 : 1];
    const size_t size = type.bits / 8;
    char* bytes =
        reach(thread, step.space, thread.read(instruction, loads ? 1 : 0), size * values.size());
    for (const Operand& operand : values) {
      uint64_t value = thread.read(operand);
      if (loads) {
        std::memcpy(&value, bytes, size);
        thread.registers[operand.place] = extended(type, value);
      } else {
        std::memcpy(bytes, &value, size);
      }
      bytes += size;
    }
  }

  /// Either side may be a vector of parts.
  static void move(Thread& thread, const Instruction& instruction) {
    const std::vector<Operand>&to = instruction.operands[0], &from = instruction.operands[1];
    const unsigned bits = instruction.types[0].bits / std::max(to.size(), from.size());
    uint64_t whole = thread.read(from[0]);
    for (size_t part = 1; part < from.size(); ++part)
      whole = extended({'b', static_cast<unsigned>(part * bits)}, whole) | thread.read(from[part])
                                                                               << part * bits;
    for (size_t part = 0; part < to.size(); ++part)
      thread.registers[to[part].place] = whole >> part * bits;
  }

  /// False if another thread should have a turn.
  bool advance(Thread& thread) {
    if (thread.next >= steps_.size())
      throw std::runtime_error("a thread runs past the end of the kernel");
    const Step& step = steps_[thread.next++];
    const Instruction& instruction = *step.instruction;
    if (((thread.read(instruction.guard) & 1) != 0) == instruction.guard_is_negated)
      return true;
    const auto source = [&](size_t index) { return thread.read(instruction, index); };
    const uint64_t window = uint64_t{step.space} << window_shift;
    switch (step.kind) {
    case Kind::compute:
      thread.result(instruction) = step.operation(source(1), source(2), source(3), source(4));
      break;
    case Kind::move:
      move(thread, instruction);
      break;
    case Kind::copy:
      std::memcpy(&thread.stack[source(0)], &thread.stack[source(1)], source(2));
      break;
    case Kind::load:
    case Kind::store:
      transfer(thread, step);
      return !instruction.has("volatile") && !instruction.has("gpu") && !instruction.has("cta");
    case Kind::atomic: {
      const size_t size = instruction.types[0].bits / 8;
      char* const bytes = reach(thread, step.space, source(1), size);
      uint64_t old = 0;
      std::memcpy(&old, bytes, size);
      const uint64_t changed = step.operation(old, source(2), source(3), 0);
      std::memcpy(bytes, &changed, size);
      thread.result(instruction) = old;
      return false;
    }
    case Kind::convert_address:
      thread.result(instruction) = instruction.has("to") ? source(1) - window : source(1) + window;
      break;
    case Kind::test_space:
      thread.result(instruction) = source(1) >> window_shift == step.space;
      break;
    case Kind::active_mask:
      thread.result(instruction) = uint64_t{1} << thread.registers[lane_id];
      break;
    case Kind::jump:
      thread.next = source(0);
      break;
    case Kind::table_jump:
      thread.next = instruction.operands[1].at(static_cast<uint32_t>(source(0))).constant;
      break;
    case Kind::fence:
      break;
    case Kind::barrier:
      thread.state = Thread::at_barrier;
      break;
    case Kind::meeting:
      thread.state = Thread::at_meeting;
      break;
    case Kind::exit:
      thread.state = Thread::ended;
    }
    return true;
  }

  const Instruction& meeting_of(const Thread& thread) const {
    return *steps_[thread.next - 1].instruction;
  }
  uint32_t mask_of(const Thread& thread) const {
    return thread.read(meeting_of(thread).operands.back()[0]);
  }

  /// Completes each meeting at which all the lanes that it names, and that have not ended, wait.
  void meet(std::span<Thread> warp) {
    for (size_t own = 0; own < warp.size(); ++own) {
      if (warp[own].state != Thread::at_meeting)
        continue;
      const uint32_t mask = mask_of(warp[own]);
      const std::string& name = meeting_of(warp[own]).name;
      if ((mask >> own & 1) == 0)
        throw std::runtime_error("a lane is not in its own mask");
      std::vector<Thread*> members;
      std::array<uint64_t, warp_size> values{};
      values.fill(junk);
      uint64_t votes = 0;
      bool is_complete = true;
      for (size_t lane = 0; lane < warp.size() && is_complete; ++lane) {
        Thread& thread = warp[lane];
        if ((mask >> lane & 1) == 0 || thread.state == Thread::ended)
          continue;
        is_complete = thread.state == Thread::at_meeting && mask_of(thread) == mask &&
                      meeting_of(thread).name == name;
        members.push_back(&thread);
        values[lane] = is_complete ? thread.read(meeting_of(thread), 1) : 0;
        votes |= (values[lane] & 1) << lane;
      }
      for (Thread* thread : is_complete ? std::span(members) : std::span<Thread*>()) {
        const Instruction& instruction = meeting_of(*thread);
        if (name == "vote") {
          thread->result(instruction) = votes;
        } else if (name == "shfl") {
          const uint64_t segment = thread->read(instruction, 3) >> 8, lane = thread - warp.data();
          thread->result(instruction) =
              values[((lane & segment) | (thread->read(instruction, 2) & ~segment)) % warp_size];
        }
        thread->state = Thread::running;
      }
    }
  }

  const Kernel& kernel_;
  std::span<const Step> steps_;
  Grid& grid_;
  std::vector<char> shared_;
  std::vector<Thread> threads_;
};

} // namespace

void run(const Kernel& kernel, Grid grid) {
  std::vector<Step> steps;
  std::ranges::transform(kernel.code, std::back_inserter(steps), decode);
  for (unsigned z = 0; z < grid.blocks[2]; ++z)
    for (unsigned y = 0; y < grid.blocks[1]; ++y)
      for (unsigned x = 0; x < grid.blocks[0]; ++x)
        Block(kernel, steps, grid, {x, y, z}).run();
}

} // namespace weft::ptx
