#pragma once

#include "builder.hpp"

namespace weft::random {

/// A pointer that may be followed only where the guard holds.
struct GuardedPointer {
  Expression guard;
  Expression pointer;
};

/// Makes expressions that are usually defined. Evaluating the program shows those that are not.
class Expressions {
public:
  explicit Expressions(Builder& builder) : b_(builder) {}

  Expression value(Type type, unsigned depth);
  /// Of those that the whole group shares.
  Expression shared_value(Type type);
  Expression shared_load(Type type);
  /// Arithmetic on ids and constants, which a vectoriser takes to be regular.
  Expression regular(unsigned depth);
  Expression condition(unsigned depth);
  Expression shared_condition();

  /// To an element with `room` - 1 more after it.
  Expression pointer_into(unsigned object, unsigned room, unsigned depth);
  /// Of any object that suits the type, or null.
  Expression pointer(Type type);
  /// By an index that is far away for some work-items, or is made of terms that cancel.
  GuardedPointer far_pointer(unsigned object);

  Type value_type();

private:
  Expression coordinate();
  Expression index_below(unsigned end, unsigned depth);
  Expression leaf(Type type);
  Expression load(Type type, unsigned depth);
  Expression integer_operation(Type type, unsigned depth);
  Expression real_operation(Type type, unsigned depth);
  Expression change_of_form(Type type, unsigned depth);
  Expression near_an_end(Expression value);

  Builder& b_;
};

} // namespace weft::random
