#pragma once

#include <CL/cl_gl.h>

#include <memory>
#include <vector>

namespace weft::test {

struct GlContext {
  std::vector<cl_context_properties> properties; ///< The context, then the display
  std::shared_ptr<void> display;                 ///< Closes it
};

enum class GlKind { plain, robust, without_errors };

/// Current on this thread: through GLX if DISPLAY is set, and otherwise through EGL.
GlContext open_gl_context(GlKind kind = GlKind::plain);

} // namespace weft::test
