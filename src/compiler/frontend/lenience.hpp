// Where Weft takes source as other platforms do, and Clang by itself would not.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace weft::compiler {

/// Warns of a // comment that ends in a backslash, and so takes in the next line. The backslash may
/// be half of a character in a double-byte encoding. The warning is no error under plain -Werror.
void warn_of_swallowed_lines(clang::CompilerInstance& compiler);

/// Lets `#pragma OPENCL EXTENSION` name any extension whose macro is defined, without a warning.
void accept_extension_pragmas(clang::CompilerInstance& compiler);

/// To be put before the code generator. It makes the body of a plain `inline` function a weak
/// definition, where C99 would expect a definition in another file. For OpenCL C 1.x it also
/// calls declare_builtins_on_use.
std::unique_ptr<clang::ASTConsumer> make_lenient_consumer();

} // namespace weft::compiler
