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
GlContext open_egl() {
  const auto list_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  EGLDeviceEXT device = nullptr;
  EGLint count = 0;
  list_devices(1, &device, &count);
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  EGLContext context = eglCreateContext(display, nullptr, nullptr, nullptr);
  if (!context || !eglMakeCurrent(display, nullptr, nullptr, context))
    throw std::runtime_error("there is no EGL context");
  return {list(context, CL_EGL_DISPLAY_KHR, display), {display, [](void* display) {
                                                         eglReleaseThread();
                                                         eglTerminate(display);
                                                       }}};
}

GlContext open_glx() {
  // The server would start afresh when its last client leaves.
  static const Display* const lasting = XOpenDisplay(nullptr);
  Display* display = lasting ? XOpenDisplay(nullptr) : nullptr;
  int count = 0;
  GLXFBConfig* all = display ? glXGetFBConfigs(display, 0, &count) : nullptr;
  GLXContext context =
      all ? glXCreateNewContext(display, *all, GLX_RGBA_TYPE, nullptr, True) : nullptr;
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

GlContext open_gl_context() {
  const char* const display = std::getenv("DISPLAY");
  return display && *display ? open_glx() : open_egl();
}

} // namespace weft::test
