#include "runtime/gl/context.hpp"
#include "runtime/opencl.hpp"
#include "runtime/require.hpp"

#include <CL/cl_gl.h>
#include <EGL/egl.h>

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
    on_new_thread([&] {
      constexpr EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                    EGL_NONE};
      eglBindAPI(EGL_OPENGL_API);
      own_ = eglCreateContext(display, nullptr, application, version);
      const EGLint error = eglGetError();
      eglReleaseThread();
      require(own_ != nullptr, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
              "no OpenGL 4.5 context can share with CL_GL_CONTEXT_KHR: EGL error {:#x}", error);
    });
  }

  ~EglContext() override { eglDestroyContext(display_, own_); }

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
  IMPORT(eglReleaseThread);

private:
  bool make_current() override {
    return eglBindAPI(EGL_OPENGL_API) && eglMakeCurrent(display_, nullptr, nullptr, own_);
  }
  void release_current() override { eglReleaseThread(); }
  bool application_is_current() const override { return eglGetCurrentContext() == application_; }

  EGLDisplay display_;
  EGLContext application_;
  EGLContext own_ = nullptr;
};

} // namespace

std::shared_ptr<GlContext> GlContext::through_egl(void* display, void* application) {
  return std::make_shared<EglContext>(display, application);
}

} // namespace weft
