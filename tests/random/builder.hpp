// What the generators of expressions and of statements share.
#pragma once

#include "program.hpp"

#include <random>

namespace weft::random {

/// What a kernel may do, from least to most.
enum class Company : uint8_t { alone, local_ids, barriers, sub_groups };

/// Ways of asking for a program.
struct Wishes {
  unsigned sub_group_size = 1;
  bool hot = false;           ///< Repeat the launch, then change the arguments
  bool many_launches = false; ///< Enough different ones to use up a kernel's variants
  bool mergeable = false;     ///< Enough groups for a GPU to merge them
  bool huge_memory = false;   ///< A buffer may have more than 2 GiB
  bool blocks = false;        ///< See blocks.hpp
  bool divides_by_zero = true;
  bool has_own_sub_groups = false; ///< The kernel requires their size, which is at most the usual
  bool calls = false;              ///< Parts of the kernel lie in other functions
  /// Work-items that never meet, with the loops and divisions that a GPU maps in ways of its own
  bool independent = false;
  bool approximates = false; ///< A quarter use relaxed math, as they do with `hot`
  unsigned repeats = 1;      ///< Of the first launch. A GPU takes another form for each.
};

Expression constant(Type type, Word value);
Expression make(Op op, Type type, std::vector<Expression> operands, Word number = 0);
/// The second operand is converted to the type of the first.
Expression binary(Op op, Expression first, Expression second);
Expression binary(Op op, Expression first, int64_t second);
Expression converted(Type type, Expression value);
Expression query(Query which, unsigned dimension = 0);

Statement assign(const Expression& variable, Expression value);
Statement store(Expression pointer, Expression value);
Statement only_if(Expression condition, Block block);
Statement counted(const Expression& counter, Expression end, Expression step, Block body);

class Builder {
public:
  Builder(uint32_t seed, const Wishes& wishes);

  // The standard distributions differ between libraries, and a seed must mean the same everywhere.
  uint64_t below(uint64_t end) { return random_() % end; }
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(below(high - low + 1));
  }
  bool chance(unsigned percent) { return below(100) < percent; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  Type integer_type();
  /// Small, or near a power of two, or near an end of the type.
  Word edge(Type type);

  unsigned add_variable(Type type, std::optional<Expression> initial);
  unsigned add_object(const Object& object);
  Expression variable(unsigned index) const;
  Expression argument(Type type, Word value);
  /// An argument or a literal.
  Expression shared(Type type, Word value);
  Expression element(unsigned object, Expression index) const;

  /// What an expression of ids and arguments gives for some work-item in the first launch.
  std::optional<Word> sample(const Expression& expression);

  Program program;
  Wishes wishes;
  Company company = Company::alone;
  bool has_exact_floats = true;

  // Variables that are never assigned.
  std::vector<unsigned> coordinates; ///< From 0, in the range or in the group
  unsigned id = 0;
  unsigned items = 0;
  unsigned local_id = 0;
  unsigned local_items = 0;

  std::vector<unsigned> values;   ///< Variables that statements assign
  std::vector<unsigned> pointers; ///< The same; each is null or has room for 8 elements
  std::vector<unsigned> counters; ///< Of the loops around the statement that is being made
  std::vector<unsigned> readable; ///< Objects of which any element may be read

private:
  std::mt19937_64 random_;
};

} // namespace weft::random
