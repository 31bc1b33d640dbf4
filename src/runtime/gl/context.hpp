#pragma once

#include "support/call_thread.hpp"

#include <memory>

namespace weft {

/// An OpenGL 4.5 context of Weft's own that shares objects with the application's. With it, Weft
/// changes none of the application's bindings, and does not depend on which thread calls. It
/// stays current on a thread of its own, since NVIDIA's driver takes milliseconds to switch.
class GlContext {
public:
  /// Throw Error(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR) if nothing can share with `application`.
  static std::shared_ptr<GlContext> through_egl(void* display, void* application);
  static std::shared_ptr<GlContext> through_glx(void* display, void* application);

  virtual ~GlContext() = default;

  /// Runs `job` with the context current. Throws if OpenGL reports an error.
  void run(const std::function<void()>& job);
  /// Waits for the application's OpenGL commands, if its context is current on this thread.
  void finish_application() const;

  virtual bool application_is_current() const = 0;
  virtual void* address_of(const char* function) const = 0;

  std::mutex bridges_mutex; ///< Guards the GlBridge of each shared object

protected:
  /// Of a library that stays loaded.
  static void* symbol(const char* library, const char* name);

  /// Called on the context's thread. False if the display has been closed.
  virtual bool ensure_current() = 0;

  CallThread thread_{"weft-opengl", 8 << 20};
};

} // namespace weft

/// An OpenGL function. Weft links to no OpenGL library.
#define WEFT_GL(context, name) reinterpret_cast<decltype(&(name))>((context).address_of(#name))
