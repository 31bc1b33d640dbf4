#include "evaluate.hpp"

#include "arithmetic.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>

namespace weft::random {
namespace {

constexpr unsigned most_trips = 600;

bool has_label(const Block& block, unsigned label);

bool has_label(const Statement& statement, unsigned label) {
  return (statement.action == Action::label && statement.number == label) ||
         std::ranges::any_of(statement.blocks,
                             [&](const Block& block) { return has_label(block, label); });
}

bool has_label(const Block& block, unsigned label) {
  return std::ranges::any_of(block, [&](const Statement& each) { return has_label(each, label); });
}

Word combined(Op op, Type type, Word first, Word second) {
  const Expression operation{.op = op, .type = type, .operands = {{.type = type}}, .careful = true};
  return *compute(operation, std::array{first, second});
}

class Group {
public:
  Group(const Program& program, const Launch& launch, Memory& memory, unsigned number,
        std::vector<Passage>* passages)
      : program_(program), memory_(memory), passages_(passages) {
    const Size3 id = id_in(group_counts(launch), number), size = size_of_group(launch, id);
    const unsigned count = size[0] * size[1] * size[2];
    memory.start_group(count);
    for (unsigned item = 0; item < count; ++item)
      items_.emplace_back(program, launch, memory, id, id_in(size, item),
                          Memory::Visitor{number, item});
    ways_.resize(count);
  }

  void run() {
    Items all(items_.size());
    std::iota(all.begin(), all.end(), 0);
    run(program_.body, all);
  }

private:
  using Items = std::vector<unsigned>;

  /// Where a work-item is going. One that seeks a label passes over all that does not hold it.
  struct Way {
    enum Kind : uint8_t { on, to_label, out_of_loop, to_next_trip, home } kind = on;
    unsigned label = 0;
  };

  template <class Predicate>
  static Items those_who(Items items, Predicate predicate) {
    std::erase_if(items, [&](unsigned item) { return !predicate(item); });
    return items;
  }

  template <class Code>
  bool seeks_in(unsigned item, const Code& code) const {
    return ways_[item].kind == Way::to_label && has_label(code, ways_[item].label);
  }

  void redirect(const Items& items, Way::Kind from, Way to) {
    for (const unsigned item : items)
      if (ways_[item].kind == from)
        ways_[item] = to;
  }

  void run(const Block& block, Items items) {
    for (unsigned pass = 0; !items.empty(); ++pass) {
      if (pass == most_trips)
        throw Undefined{.statement = &block.back()};
      for (const Statement& statement : block) {
        const Items here = those_who(items, [&](unsigned item) {
          return ways_[item].kind == Way::on || seeks_in(item, statement);
        });
        if (!here.empty())
          run(statement, here);
      }
      items = those_who(items, [&](unsigned item) { return seeks_in(item, block); });
    }
  }

  void run(const Statement& statement, const Items& items) {
    switch (statement.action) {
    case Action::assign:
    case Action::store:
    case Action::copy:
    case Action::atomic:
      for (const unsigned item : items)
        run_alone(statement, items_[item]);
      return;
    case Action::branch:
      return branch(statement, items);
    case Action::loop:
      return loop(statement, items);
    case Action::selection:
      return select(statement, items);
    case Action::scope:
      return run(statement.blocks[0], items);
    case Action::label:
      return redirect(items, Way::to_label, {});
    case Action::go_to:
      return redirect(items, Way::on, {Way::to_label, statement.number});
    case Action::leave:
      return redirect(items, Way::on, {Way::out_of_loop});
    case Action::next_trip:
      return redirect(items, Way::on, {Way::to_next_trip});
    case Action::finish:
      return redirect(items, Way::on, {Way::home});
    case Action::barrier:
      require_all(statement, items);
      for (WorkItem& item : items_)
        ++item.visitor.epoch;
      return;
    case Action::collective:
      return collect(statement, items);
    case Action::planted:
      return pass(items);
    case Action::tickets: {
      require_all(statement, items);
      const Word draws =
          those_who(items, [&](unsigned item) { return holds(statement, item); }).size();
      for (WorkItem& item : items_)
        item.assign(statement.number,
                    {wrapped(program_.variables[statement.number].type, 1 + 2 * draws)});
    }
    }
  }

  void pass(const Items& items) {
    if (!passages_)
      return;
    Passage& passage = passages_->emplace_back(Passage{items_[0].visitor.group, items_.size(), {}});
    for (const unsigned item : items)
      passage.ids.push_back(items_[item].linear_id());
  }

  void run_alone(const Statement& statement, WorkItem& item) {
    if (statement.action == Action::assign)
      return item.assign(statement.number, item.evaluate(statement.values[0]));
    if (statement.action == Action::copy)
      return memory_.copy_private(statement.number, statement.form, item.visitor.item);

    const Type type = statement.values[1].type;
    Vector value = item.evaluate(statement.values[1]);
    const bool is_atomic = statement.action == Action::atomic;
    constexpr std::array operations{Op::add,     Op::subtract, Op::min,     Op::max,
                                    Op::bit_and, Op::bit_or,   Op::bit_xor, Op::add};
    const Op op = operations.at(is_atomic ? statement.form : 0);
    uint8_t* const bytes =
        item.access(statement.values[0], type, !is_atomic && statement.number == 1,
                    is_atomic ? Memory::first_atomic + static_cast<unsigned>(op) : Memory::write);
    if (!bytes)
      throw Undefined{.statement = &statement};
    if (is_atomic) {
      Word old = 0;
      std::memcpy(&old, bytes, type.bytes());
      // Sums of whole numbers, or of denormals, are exact in any order; no others are.
      const auto is_exact = [&](Word real) {
        return real < 1 << 22 || (real >= 0x3f80'0000 && real < 0x4b00'0000 &&
                                  to_real(f32, real) == static_cast<int>(to_real(f32, real)));
      };
      const bool is_mixed = old != 0 && value[0] != 0 && (old < 1 << 22) != (value[0] < 1 << 22);
      if (!type.is_integer() && (!is_exact(old) || !is_exact(value[0]) || is_mixed))
        throw Undefined{.statement = &statement};
      value[0] = combined(op, type, wrapped(type, old), value[0]);
    }
    for (unsigned component = 0; component < type.width; ++component)
      std::memcpy(bytes + component * type.bytes(), &value[component], type.bytes());
  }

  bool holds(const Statement& statement, unsigned item) {
    return items_[item].scalar(statement.values[0]) != 0;
  }

  void branch(const Statement& statement, const Items& items) {
    std::array<Items, 2> sides;
    for (const unsigned item : items) {
      const bool first = ways_[item].kind == Way::on ? holds(statement, item)
                                                     : seeks_in(item, statement.blocks[0]);
      sides[first ? 0 : 1].push_back(item);
    }
    run(statement.blocks[0], sides[0]);
    run(statement.blocks[1], sides[1]);
  }

  void loop(const Statement& statement, const Items& entering) {
    Items items = those_who(entering, [&](unsigned item) {
      return ways_[item].kind != Way::on || statement.form == 1 || holds(statement, item);
    });
    for (unsigned trip = 0; !items.empty(); ++trip) {
      if (trip == most_trips)
        throw Undefined{.statement = &statement};
      run(statement.blocks[0], items);
      redirect(items, Way::to_next_trip, {});
      items = those_who(items, [&](unsigned item) { return ways_[item].kind == Way::on; });
      run(statement.blocks[1], items);
      items = those_who(items, [&](unsigned item) { return holds(statement, item); });
    }
    redirect(entering, Way::out_of_loop, {});
  }

  void select(const Statement& statement, const Items& items) {
    run(statement.blocks[0], those_who(items, [&](unsigned item) {
          if (ways_[item].kind != Way::on)
            return true;
          const Word value = items_[item].scalar(statement.values[0]);
          if (value >= statement.form || !has_label(statement, statement.number + value))
            return false;
          ways_[item] = {Way::to_label, static_cast<unsigned>(statement.number + value)};
          return true;
        }));
    redirect(items, Way::out_of_loop, {});
  }

  void require_all(const Statement& statement, const Items& items) const {
    if (items.size() != items_.size())
      throw Undefined{.statement = &statement};
  }

  void collect(const Statement& statement, const Items& items) {
    const auto form = static_cast<Collective>(statement.form);
    if (form < Collective::sum) {
      require_all(statement, items);
      return collect_among(statement, items, 0);
    }
    const unsigned lanes = program_.sub_group_size;
    for (unsigned first = 0; first < items_.size(); first += lanes) {
      const Items here =
          those_who(items, [&](unsigned item) { return item / lanes == first / lanes; });
      if (form < Collective::shuffle && !here.empty() &&
          here.size() != std::min<size_t>(lanes, items_.size() - first))
        throw Undefined{.statement = &statement};
      if (!here.empty())
        collect_among(statement, here, first);
    }
  }

  void collect_among(const Statement& statement, const Items& items, unsigned first) {
    const auto form = static_cast<Collective>(statement.form);
    const Type type = statement.values[0].type;
    std::map<Word, Word> values, sources;
    Word sum = 0, ballot = 0, least = 0, most = 0, set = 0;
    for (const unsigned item : items) {
      const Word value = values[item - first] = items_[item].scalar(statement.values[0]);
      sources[item] = items_[item].scalar(statement.values[1]);
      sum += value;
      set += value != 0;
      ballot |= Word{value != 0} << (item - first) % 64;
      least = item == items.front() ? value : combined(Op::min, type, least, value);
      most = item == items.front() ? value : combined(Op::max, type, most, value);
    }
    Word before = 0;
    for (const unsigned item : items) {
      const Word own = values[item - first], source = sources[item];
      const auto result = [&]() -> Word {
        switch (form) {
        case Collective::group_sum:
        case Collective::sum:
        case Collective::partial_sum:
          return sum;
        case Collective::group_max:
          return most;
        case Collective::min:
          return least;
        case Collective::group_scan:
        case Collective::partial_scan:
          return before + own;
        case Collective::scan:
          return before;
        case Collective::group_any:
          return set != 0;
        case Collective::all:
          return set == items.size();
        case Collective::ballot:
          return ballot;
        case Collective::first:
          return values.begin()->second;
        case Collective::group_broadcast:
        case Collective::broadcast:
        case Collective::shuffle:
          break;
        }
        const Expression row{.op = Op::query, .number = 3 * static_cast<Word>(Query::local_size)};
        if (!values.contains(source) ||
            (form != Collective::shuffle && source != sources.begin()->second) ||
            (form == Collective::group_broadcast && source >= items_[item].scalar(row)))
          throw Undefined{.statement = &statement};
        return values[source];
      };
      items_[item].assign(statement.number, {wrapped(type, result())});
      before += own;
    }
  }

  const Program& program_;
  Memory& memory_;
  std::vector<Passage>* passages_;
  std::vector<WorkItem> items_;
  std::vector<Way> ways_;
};

} // namespace

std::vector<Bytes> evaluate(const Program& program, const Launch& launch,
                            std::vector<Passage>* passages) {
  Memory memory(program);
  const Size3 groups = group_counts(launch);
  for (unsigned group = 0; group < groups[0] * groups[1] * groups[2]; ++group)
    Group(program, launch, memory, group, passages).run();
  return memory.take_contents();
}

} // namespace weft::random
