#include "runtime/core/opencl.hpp"
#include "runtime/core/require.hpp"
#include "runtime/gl/context.hpp"

#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define IMPORT(name)                                                                               \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(symbol("libEGL.so.1", #name))
// NOLINTEND(bugprone-macro-parentheses)

namespace weft {
namespace {

class EglContext final : public GlContext {
public:
  EglContext(EGLDisplay display, EGLContext application)
      : display_(display), application_(application) {
    thread_.call([&] {
      eglBindAPI(EGL_OPENGL_API);
      // Contexts can share only if they agree on these, and EGL does not tell what they are.
      for (const EGLint on_reset : {EGL_NO_RESET_NOTIFICATION, EGL_LOSE_CONTEXT_ON_RESET})
        for (const bool ignores_errors : {false, true})
          for (const bool is_robust : {false, true})
            own_ = own_ ? own_ : create(on_reset, is_robust, ignores_errors);
      require(own_ != nullptr, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
              "no OpenGL 4.5 context can share with CL_GL_CONTEXT_KHR: EGL error {:#x}",
              eglGetError());
    });
  }

  ~EglContext() override {
    try {
      thread_.call([this] {
        // Letting go after the display's end could touch a connection that has been closed.
        if (eglDestroyContext(display_, own_))
          eglReleaseThread();
      });
    } catch (...) { // NOLINT(bugprone-empty-catch): in a forked child, the context is the parent's
    }
  }

  bool application_is_current() const override {
    return is_alive() && eglGetCurrentContext() == application_;
  }

  void* address_of(const char* function) const override {
    return reinterpret_cast<void*>(eglGetProcAddress(function));
  }

protected:
  IMPORT(eglBindAPI);
  IMPORT(eglCreateContext);
  IMPORT(eglDestroyContext);
  IMPORT(eglGetCurrentContext);
  IMPORT(eglGetError);
  IMPORT(eglGetProcAddress);
  IMPORT(eglMakeCurrent);
  IMPORT(eglQueryContext);
  IMPORT(eglReleaseThread);

private:
  EGLContext create(EGLint on_reset, bool is_robust, bool ignores_errors) const {
    std::vector<EGLint> attributes{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5};
    if (on_reset != EGL_NO_RESET_NOTIFICATION)
      attributes.insert(attributes.end(), {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, on_reset,
                                           EGL_CONTEXT_OPENGL_ROBUST_ACCESS, is_robust});
    if (ignores_errors)
      attributes.insert(attributes.end(), {EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_TRUE});
    attributes.push_back(EGL_NONE);
    return eglCreateContext(display_, nullptr, application_, attributes.data());
  }

  /// A context stays current when its display is terminated, but its handle becomes invalid.
  bool is_alive() const {
    EGLint type = 0;
    return eglQueryContext(display_, own_, EGL_CONTEXT_CLIENT_TYPE, &type);
  }

  bool ensure_current() override {
    return is_alive() &&
           (eglGetCurrentContext() == own_ || eglMakeCurrent(display_, nullptr, nullptr, own_));
  }

  EGLDisplay display_;
  EGLContext application_;
  EGLContext own_ = nullptr;
};

} // namespace

std::shared_ptr<GlContext> GlContext::through_egl(void* display, void* application) {
  return std::make_shared<EglContext>(display, application);
}

} // namespace weft
