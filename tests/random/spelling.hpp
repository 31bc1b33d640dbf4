// How OpenCL C writes types, constants and the names of a program's objects.
#pragma once

#include "program.hpp"

namespace weft::random {

using Texts = std::vector<std::string>;

const char* qualifier_of(Space space);
std::string name_of(Type type);
std::string literal(Type type, Word value);
std::string name_of_object(size_t index);
/// A private array is the member `at` of a struct of this name, so that it can be copied.
std::string type_of_array(const Object& object);

} // namespace weft::random
