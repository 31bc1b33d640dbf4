// The built-ins of extensions, for OpenCL C 1.x.
#pragma once

namespace clang {
class Sema;
}

namespace weft::compiler {

/// Clang has the built-ins of most extensions, and the types that they need, only from OpenCL C 2.0
/// on. Declaring them all would break a 1.x program that has its own `bit_reverse` or
/// `atomic_float`. So this takes over Clang's table of built-ins, and gives a name its built-in
/// meaning only where the program uses it without having declared it.
void declare_builtins_on_use(clang::Sema& sema);

} // namespace weft::compiler
