#pragma once

#include <functional>
#include <memory>
#include <mutex>

namespace weft {

/// An OpenGL 4.5 context of Weft's own that shares objects with the application's. With it, Weft
/// changes none of the application's bindings, and does not depend on which thread calls.
class GlContext {
public:
  /// Throw Error(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR) if nothing can share with `application`.
  static std::shared_ptr<GlContext> through_egl(void* display, void* application);
  static std::shared_ptr<GlContext> through_glx(void* display, void* application);

  virtual ~GlContext() = default;

  /// Runs `job` with the context current, and waits for OpenGL to finish it.
  void run(const std::function<void()>& job);
  /// Waits for the application's OpenGL commands, if its context is current on this thread.
  void finish_application() const;

  virtual void* address_of(const char* function) const = 0;

protected:
  /// Runs `job` on a thread where no context is current. Passes its exception on.
  static void on_new_thread(const std::function<void()>& job);
  /// Of a library that stays loaded.
  static void* symbol(const char* library, const char* name);

  virtual bool make_current() = 0;
  virtual void release_current() = 0;
  virtual bool application_is_current() const = 0;

  std::mutex mutex_; ///< Held while the context is current
};

} // namespace weft

/// An OpenGL function. Weft links to no OpenGL library.
#define WEFT_GL(context, name) reinterpret_cast<decltype(&(name))>((context).address_of(#name))
