// Moves parts of a kernel into functions as it is printed. The tree stays as it is.
#pragma once

#include "definitions.hpp"
#include "spelling.hpp"

#include <random>
#include <set>
#include <span>

namespace weft::random {

/// The statements that go into one function with the first. There are none if it asks for no call,
/// or if a jump from elsewhere leads into it.
std::span<const Statement> movable_start(const Program& program, std::span<const Statement> block);

/// All of such a function but its statements: how it gets at its caller's variables and objects,
/// and how it tells the caller where to go on.
///
/// What it only reads comes by value, in a struct, through a pointer, or is computed again. What it
/// writes lies behind a private or generic pointer, or in a struct that it takes and returns.
class Function {
public:
  /// A null `caller` is the kernel.
  Function(const Program& program, Definitions& definitions, const Function* caller,
           const Expression& result);
  Function(const Program& program, Definitions& definitions, const Function* caller,
           std::span<const Statement> statements);

  /// Whether its one statement is a loop that is to be printed as recursion.
  bool recurses() const { return deepest_ != 0; }
  /// The jumps that lead out of it.
  const std::vector<const Statement*>& exits() const { return exits_; }
  /// The variables that it declares itself, with their initial values.
  const std::set<unsigned>& recomputed() const { return recomputed_; }
  const std::string& prologue() const { return prologue_; }

  /// The statement for one of its exits, or with null for its end.
  std::string leave(const Statement* exit) const;
  std::string go_deeper() const;
  /// Returns its name.
  std::string define(const std::string& body) const;

  /// An expression if it has a result, and otherwise statements.
  std::string call(const std::string& name) const;
  /// A condition for after those statements.
  std::string has_left_by(const Statement& exit) const;

  /// What a variable or an object is called in a function, or with null in the kernel.
  friend std::string variable_in(const Function* function, unsigned index);
  friend std::string object_in(const Function* function, unsigned index);

private:
  struct Needs;

  void pass(const Needs& needs);
  void pass_variable(unsigned index, bool is_written);
  void pass_object(unsigned index, bool may_be_copied, bool is_written);
  void recompute(unsigned index);
  void add_parameter(const std::string& type, const std::string& name, const std::string& argument);
  // These return what the function calls the caller's `place`.
  std::string add_pointer(const std::string& type, const std::string& name,
                          const std::string& place);
  std::string add_member(const std::string& type, const std::string& name, const std::string& place,
                         bool is_written);
  size_t code_of(const Statement* exit) const;
  bool chance(unsigned percent) { return random_() % 100 < percent; }

  const Program& program_;
  Definitions& definitions_;
  const Function* caller_;
  std::mt19937 random_;

  std::string result_;
  bool is_expression_ = false;
  bool returns_struct_ = false;
  unsigned deepest_ = 0;
  bool is_mutual_ = false;
  std::vector<const Statement*> exits_;

  Texts parameters_, names_, arguments_;
  Texts members_, member_values_;
  std::string prologue_, copying_back_;
  std::set<unsigned> recomputed_;
  std::map<unsigned, std::string> variables_, objects_; ///< Those that have another name here
};

std::string variable_in(const Function* function, unsigned index);
std::string object_in(const Function* function, unsigned index);

} // namespace weft::random
