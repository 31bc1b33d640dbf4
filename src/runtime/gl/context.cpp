#include "runtime/gl/context.hpp"

#include "runtime/core/opencl.hpp"
#include "runtime/core/require.hpp"
#include "runtime/gl/opengl.hpp"
#include "support/os/libraries.hpp"

#include <CL/cl_gl.h>

namespace weft {

void GlContext::run(const std::function<void()>& job) {
  thread_.call([&] {
    require(ensure_current(), CL_OUT_OF_RESOURCES, "the OpenGL display has been closed");
    WEFT_GL(*this, glGetError)(); // An earlier job may have left one.
    job();
    const GLenum error = WEFT_GL(*this, glGetError)();
    require(
        error == GL_NO_ERROR, CL_INVALID_GL_OBJECT,
        "OpenGL reported error {:#x}; the shared object may have been deleted, resized or mapped",
        error);
  });
}

void GlContext::finish_application() const {
  if (application_is_current())
    WEFT_GL(*this, glFinish)();
}

void* GlContext::symbol(const char* library, const char* name) {
  void* const found = Library(library, Library::Load::never).find(name);
  require(found != nullptr, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
          "the application has not loaded {}, so it has no such OpenGL context", library);
  return found;
}

} // namespace weft
