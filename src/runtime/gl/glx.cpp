#include "runtime/core/opencl.hpp"
#include "runtime/core/require.hpp"
#include "runtime/gl/context.hpp"

#include <CL/cl_gl.h>
#include <GL/glx.h>

#include <set>
#include <utility>

// From Xlibint.h, whose macros do not mix with C++.
extern "C" void* XESetCloseDisplay(Display*, int, int (*)(Display*, XExtCodes*));

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define IMPORT(library, name)                                                                      \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(symbol(library, #name))
// NOLINTEND(bugprone-macro-parentheses)

namespace weft {
namespace {

class GlxContext final : public GlContext {
public:
  GlxContext(Display* display, GLXContext application)
      : display_(display), application_(application) {
    const std::lock_guard lock(registry().mutex);
    // By default, an X error ends the process.
    XSync(display, False);
    const XErrorHandler previous = XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
    // Contexts can share only if they agree on these two, and GLX does not tell what they are.
    for (const int on_reset : {GLX_NO_RESET_NOTIFICATION_ARB, GLX_LOSE_CONTEXT_ON_RESET_ARB})
      for (const bool ignores_errors : {false, true})
        own_ = own_ ? own_ : create(on_reset, ignores_errors);
    XSync(display, False);
    XSetErrorHandler(previous);
    require(own_ != nullptr, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
            "no OpenGL 4.5 context can share with CL_GL_CONTEXT_KHR through GLX");
    if (registry().watched.insert(display).second)
      XESetCloseDisplay(display, XAddExtension(display)->extension, display_closes);
    registry().contexts.insert(this);
  }

  ~GlxContext() override {
    const std::lock_guard lock(registry().mutex);
    destroy();
    registry().contexts.erase(this);
  }

  bool application_is_current() const override { return glXGetCurrentContext() == application_; }

  void* address_of(const char* function) const override {
    return reinterpret_cast<void*>(
        glXGetProcAddressARB(reinterpret_cast<const GLubyte*>(function)));
  }

protected:
  static constexpr const char* glx = "libGLX.so.0";
  static constexpr const char* x11 = "libX11.so.6";
  IMPORT(glx, glXChooseFBConfig);
  IMPORT(glx, glXDestroyContext);
  IMPORT(glx, glXGetCurrentContext);
  IMPORT(glx, glXGetProcAddressARB);
  IMPORT(glx, glXMakeContextCurrent);
  IMPORT(glx, glXQueryContext);
  IMPORT(x11, XAddExtension);
  IMPORT(x11, XESetCloseDisplay);
  IMPORT(x11, XFree);
  IMPORT(x11, XSetErrorHandler);
  IMPORT(x11, XSync);

private:
  /// Applications often close the display before they release their OpenCL context.
  struct Registry {
    std::mutex mutex;
    std::set<Display*> watched;
    std::set<GlxContext*> contexts;
  };

  static Registry& registry() {
    static auto* const registry = new Registry;
    return *registry;
  }

  static int display_closes(Display* display, XExtCodes* /*codes*/) {
    const std::lock_guard lock(registry().mutex);
    registry().watched.erase(display);
    for (GlxContext* context : registry().contexts)
      if (context->display_ == display)
        context->destroy();
    return 0;
  }

  GLXContext create(int on_reset, bool ignores_errors) const {
    int screen = 0, count = 0;
    if (glXQueryContext(display_, application_, GLX_SCREEN, &screen) != Success)
      return nullptr;
    constexpr int any[] = {GLX_RENDER_TYPE, GLX_RGBA_BIT, None};
    std::vector<int> attributes{GLX_CONTEXT_MAJOR_VERSION_ARB, 4, GLX_CONTEXT_MINOR_VERSION_ARB, 5};
    if (on_reset != GLX_NO_RESET_NOTIFICATION_ARB)
      attributes.insert(attributes.end(), {GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB, on_reset});
    if (ignores_errors)
      attributes.insert(attributes.end(), {GLX_CONTEXT_OPENGL_NO_ERROR_ARB, True});
    attributes.push_back(None);
    const std::unique_ptr<GLXFBConfig, decltype(XFree)> configurations(
        glXChooseFBConfig(display_, screen, any, &count), XFree);
    const auto create_context = reinterpret_cast<PFNGLXCREATECONTEXTATTRIBSARBPROC>(
        address_of("glXCreateContextAttribsARB"));
    return count > 0
               ? create_context(display_, *configurations, application_, True, attributes.data())
               : nullptr;
  }

  void destroy() noexcept try {
    thread_.call([this] {
      if (!own_)
        return;
      glXMakeContextCurrent(display_, None, None, nullptr);
      glXDestroyContext(display_, std::exchange(own_, nullptr));
    });
  } catch (...) { // NOLINT(bugprone-empty-catch): in a forked child, the context is the parent's
  }

  bool ensure_current() override {
    return own_ &&
           (glXGetCurrentContext() == own_ || glXMakeContextCurrent(display_, None, None, own_));
  }

  Display* display_;
  GLXContext application_;
  GLXContext own_ = nullptr;
};

} // namespace

std::shared_ptr<GlContext> GlContext::through_glx(void* display, void* application) {
  return std::make_shared<GlxContext>(static_cast<Display*>(display),
                                      static_cast<GLXContext>(application));
}

} // namespace weft
