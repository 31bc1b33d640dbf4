#pragma once

#include "memory.hpp"

namespace weft::random {

/// Thrown for the first thing in a program that OpenCL C leaves undefined. One member is set.
struct Undefined {
  const Expression* expression = nullptr;
  const Statement* statement = nullptr;
};

using Vector = std::array<Word, 16>;

/// One work-item's variables, and the values that expressions have for it.
class WorkItem {
public:
  WorkItem(const Program& program, const Launch& launch, Memory& memory, const Size3& group_id,
           const Size3& local_id, Memory::Visitor visitor);

  uint64_t linear_id() const;
  Vector evaluate(const Expression& expression);
  Word scalar(const Expression& expression) { return evaluate(expression)[0]; }
  void assign(unsigned variable, const Vector& value) { variables_[variable] = value; }
  /// Null if the access is undefined.
  uint8_t* access(const Expression& pointer, Type type, bool as_vector, unsigned kind);

  Memory::Visitor visitor;

private:
  Word query(Word number) const;
  Vector load(const Expression& expression);
  Word offset(const Expression& expression);
  Vector reinterpret(const Expression& expression);

  const Program* program_;
  const Launch* launch_;
  Memory* memory_;
  Size3 group_id_;
  Size3 local_id_;
  std::vector<std::optional<Vector>> variables_;
};

/// The last group of a dimension may be partial.
Size3 size_of_group(const Launch& launch, const Size3& group_id);
Size3 group_counts(const Launch& launch);
/// The `index`th id of a box, with x changing fastest.
Size3 id_in(const Size3& box, uint64_t index);

} // namespace weft::random
