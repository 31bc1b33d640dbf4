#include "gl_contexts.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>

#include <stdexcept>

namespace weft::test {
namespace {

std::vector<cl_context_properties> list(void* context, cl_context_properties kind, void* display) {
  return {CL_GL_CONTEXT_KHR, reinterpret_cast<intptr_t>(context), kind,
          reinterpret_cast<intptr_t>(display), 0};
}

/// The first device is a card if there is one, and otherwise Mesa's software renderer.
GlContext open_egl(GlKind kind) {
  const auto list_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  EGLDeviceEXT device = nullptr;
  EGLint count = 0;
  list_devices(1, &device, &count);
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  const std::vector<EGLint> attributes[] = {
      {EGL_NONE},
      {EGL_CONTEXT_OPENGL_ROBUST_ACCESS, EGL_TRUE, EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
       EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE},
      {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_TRUE, EGL_NONE}};
  EGLContext context =
      eglCreateContext(display, nullptr, nullptr, attributes[static_cast<int>(kind)].data());
  if (!context || !eglMakeCurrent(display, nullptr, nullptr, context))
    throw std::runtime_error("there is no EGL context");
  return {list(context, CL_EGL_DISPLAY_KHR, display), {display, [](void* display) {
                                                         eglReleaseThread();
                                                         eglTerminate(display);
                                                       }}};
}

GLXContext create_glx_context(Display* display, GLXFBConfig configuration, GlKind kind) {
  if (kind == GlKind::plain)
    return glXCreateNewContext(display, configuration, GLX_RGBA_TYPE, nullptr, True);
  constexpr int robust[] = {GLX_CONTEXT_FLAGS_ARB, GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB,
                            GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB,
                            GLX_LOSE_CONTEXT_ON_RESET_ARB, None};
  constexpr int without_errors[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 4,
                                    GLX_CONTEXT_OPENGL_NO_ERROR_ARB, True, None};
  const auto create = reinterpret_cast<PFNGLXCREATECONTEXTATTRIBSARBPROC>(
      glXGetProcAddress(reinterpret_cast<const GLubyte*>("glXCreateContextAttribsARB")));
  return create(display, configuration, nullptr, True,
                kind == GlKind::robust ? robust : without_errors);
}

GlContext open_glx(GlKind kind) {
  // The server would start afresh when its last client leaves.
  static const Display* const lasting = XOpenDisplay(nullptr);
  Display* display = lasting ? XOpenDisplay(nullptr) : nullptr;
  int count = 0;
  GLXFBConfig* all = display ? glXGetFBConfigs(display, 0, &count) : nullptr;
  GLXContext context = all ? create_glx_context(display, *all, kind) : nullptr;
  XFree(static_cast<void*>(all));
  if (!context || !glXMakeContextCurrent(display, None, None, context))
    throw std::runtime_error("there is no GLX context");
  return {list(context, CL_GLX_DISPLAY_KHR, display), {display, [context](Display* display) {
                                                         glXMakeCurrent(display, None, nullptr);
                                                         glXDestroyContext(display, context);
                                                         XCloseDisplay(display);
                                                       }}};
}

} // namespace

GlContext open_gl_context(GlKind kind) {
  const char* const display = std::getenv("DISPLAY");
  return display && *display ? open_glx(kind) : open_egl(kind);
}

} // namespace weft::test
