// How the ICD loader finds the entry points.
#include "api/capabilities.hpp"
#include "api/entry.hpp"
#include "api/version_3_1.hpp"

#include "api/pointer_extensions.hpp"
#include <CL/cl_icd.h>

using namespace weft;

struct weft::DispatchTable {
  cl_icd_dispatch entries;
  /// It follows the entries of OpenCL 3.0.
  decltype(&clGetKernelSuggestedLocalWorkSize) suggested_local_work_size;
};

#define OWN(name) .name = (name)

// Direct3D's entries stay null: no loader for this system has them.
constinit const DispatchTable weft::dispatch_table{
    {
        OWN(clGetPlatformIDs),
        OWN(clGetPlatformInfo),
        OWN(clGetDeviceIDs),
        OWN(clGetDeviceInfo),
        OWN(clCreateContext),
        OWN(clCreateContextFromType),
        OWN(clRetainContext),
        OWN(clReleaseContext),
        OWN(clGetContextInfo),
        OWN(clCreateCommandQueue),
        OWN(clRetainCommandQueue),
        OWN(clReleaseCommandQueue),
        OWN(clGetCommandQueueInfo),
        OWN(clSetCommandQueueProperty),
        OWN(clCreateBuffer),
        OWN(clCreateImage2D),
        OWN(clCreateImage3D),
        OWN(clRetainMemObject),
        OWN(clReleaseMemObject),
        OWN(clGetSupportedImageFormats),
        OWN(clGetMemObjectInfo),
        OWN(clGetImageInfo),
        OWN(clCreateSampler),
        OWN(clRetainSampler),
        OWN(clReleaseSampler),
        OWN(clGetSamplerInfo),
        OWN(clCreateProgramWithSource),
        OWN(clCreateProgramWithBinary),
        OWN(clRetainProgram),
        OWN(clReleaseProgram),
        OWN(clBuildProgram),
        OWN(clUnloadCompiler),
        OWN(clGetProgramInfo),
        OWN(clGetProgramBuildInfo),
        OWN(clCreateKernel),
        OWN(clCreateKernelsInProgram),
        OWN(clRetainKernel),
        OWN(clReleaseKernel),
        OWN(clSetKernelArg),
        OWN(clGetKernelInfo),
        OWN(clGetKernelWorkGroupInfo),
        OWN(clWaitForEvents),
        OWN(clGetEventInfo),
        OWN(clRetainEvent),
        OWN(clReleaseEvent),
        OWN(clGetEventProfilingInfo),
        OWN(clFlush),
        OWN(clFinish),
        OWN(clEnqueueReadBuffer),
        OWN(clEnqueueWriteBuffer),
        OWN(clEnqueueCopyBuffer),
        OWN(clEnqueueReadImage),
        OWN(clEnqueueWriteImage),
        OWN(clEnqueueCopyImage),
        OWN(clEnqueueCopyImageToBuffer),
        OWN(clEnqueueCopyBufferToImage),
        OWN(clEnqueueMapBuffer),
        OWN(clEnqueueMapImage),
        OWN(clEnqueueUnmapMemObject),
        OWN(clEnqueueNDRangeKernel),
        OWN(clEnqueueTask),
        OWN(clEnqueueNativeKernel),
        OWN(clEnqueueMarker),
        OWN(clEnqueueWaitForEvents),
        OWN(clEnqueueBarrier),
        OWN(clGetExtensionFunctionAddress),
        OWN(clCreateFromGLBuffer),
        OWN(clCreateFromGLTexture2D),
        OWN(clCreateFromGLTexture3D),
        OWN(clCreateFromGLRenderbuffer),
        OWN(clGetGLObjectInfo),
        OWN(clGetGLTextureInfo),
        OWN(clEnqueueAcquireGLObjects),
        OWN(clEnqueueReleaseGLObjects),
        OWN(clGetGLContextInfoKHR),
        OWN(clSetEventCallback),
        OWN(clCreateSubBuffer),
        OWN(clSetMemObjectDestructorCallback),
        OWN(clCreateUserEvent),
        OWN(clSetUserEventStatus),
        OWN(clEnqueueReadBufferRect),
        OWN(clEnqueueWriteBufferRect),
        OWN(clEnqueueCopyBufferRect),
        OWN(clCreateSubDevicesEXT),
        .clRetainDeviceEXT = clRetainDevice,
        .clReleaseDeviceEXT = clReleaseDevice,
        OWN(clCreateEventFromGLsyncKHR),
        OWN(clCreateSubDevices),
        OWN(clRetainDevice),
        OWN(clReleaseDevice),
        OWN(clCreateImage),
        OWN(clCreateProgramWithBuiltInKernels),
        OWN(clCompileProgram),
        OWN(clLinkProgram),
        OWN(clUnloadPlatformCompiler),
        OWN(clGetKernelArgInfo),
        OWN(clEnqueueFillBuffer),
        OWN(clEnqueueFillImage),
        OWN(clEnqueueMigrateMemObjects),
        OWN(clEnqueueMarkerWithWaitList),
        OWN(clEnqueueBarrierWithWaitList),
        OWN(clGetExtensionFunctionAddressForPlatform),
        OWN(clCreateFromGLTexture),
        OWN(clCreateFromEGLImageKHR),
        OWN(clEnqueueAcquireEGLObjectsKHR),
        .clEnqueueReleaseEGLObjectsKHR = clEnqueueAcquireEGLObjectsKHR,
        OWN(clCreateEventFromEGLSyncKHR),
        OWN(clCreateCommandQueueWithProperties),
        OWN(clCreatePipe),
        OWN(clGetPipeInfo),
        OWN(clSVMAlloc),
        OWN(clSVMFree),
        OWN(clEnqueueSVMFree),
        OWN(clEnqueueSVMMemcpy),
        OWN(clEnqueueSVMMemFill),
        OWN(clEnqueueSVMMap),
        OWN(clEnqueueSVMUnmap),
        OWN(clCreateSamplerWithProperties),
        OWN(clSetKernelArgSVMPointer),
        OWN(clSetKernelExecInfo),
        .clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,
        OWN(clCloneKernel),
        OWN(clCreateProgramWithIL),
        OWN(clEnqueueSVMMigrateMem),
        OWN(clGetDeviceAndHostTimer),
        OWN(clGetHostTimer),
        OWN(clGetKernelSubGroupInfo),
        OWN(clSetDefaultDeviceCommandQueue),
        OWN(clSetProgramReleaseCallback),
        OWN(clSetProgramSpecializationConstant),
        OWN(clCreateBufferWithProperties),
        OWN(clCreateImageWithProperties),
        OWN(clSetContextDestructorCallback),
    },
    clGetKernelSuggestedLocalWorkSize};

WEFT_EXPORT void* clGetExtensionFunctionAddress(const char* func_name) {
#define AS(name, function) {name, reinterpret_cast<void*>(function)}
#define ITSELF(function) AS(#function, function)
  const std::pair<std::string_view, void*> functions[] = {
      ITSELF(clIcdGetPlatformIDsKHR),
      ITSELF(clGetPlatformInfo), // ocl-icd asks for it here.
      AS("clCreateCommandQueueWithPropertiesKHR", clCreateCommandQueueWithProperties),
      AS("clGetKernelSubGroupInfoKHR", clGetKernelSubGroupInfo),
      AS("clGetKernelSuggestedLocalWorkSizeKHR", clGetKernelSuggestedLocalWorkSize),
      ITSELF(clGetGLContextInfoKHR),
      ITSELF(clCreateFromGLBuffer),
      ITSELF(clCreateFromGLRenderbuffer),
      ITSELF(clCreateFromGLTexture),
      ITSELF(clCreateFromGLTexture2D),
      ITSELF(clCreateFromGLTexture3D),
      ITSELF(clGetGLObjectInfo),
      ITSELF(clGetGLTextureInfo),
      ITSELF(clEnqueueAcquireGLObjects),
      ITSELF(clEnqueueReleaseGLObjects),
      ITSELF(clHostMemAllocINTEL),
      ITSELF(clDeviceMemAllocINTEL),
      ITSELF(clSharedMemAllocINTEL),
      ITSELF(clMemFreeINTEL),
      ITSELF(clMemBlockingFreeINTEL),
      ITSELF(clGetMemAllocInfoINTEL),
      ITSELF(clSetKernelArgMemPointerINTEL),
      ITSELF(clEnqueueMemFillINTEL),
      ITSELF(clEnqueueMemsetINTEL),
      ITSELF(clEnqueueMemcpyINTEL),
      ITSELF(clEnqueueMigrateMemINTEL),
      ITSELF(clEnqueueMemAdviseINTEL),
      ITSELF(clEnqueueReadGlobalVariableINTEL),
      ITSELF(clEnqueueWriteGlobalVariableINTEL),
      ITSELF(clSetKernelArgDevicePointerEXT),
  };
  const std::string_view wanted = func_name ? func_name : "";
  for (const auto& [name, address] : functions)
    if (name == wanted)
      return address;
  if (wanted == "clCreateProgramWithILKHR" && takes_spirv())
    return reinterpret_cast<void*>(clCreateProgramWithIL);
  return nullptr;
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* func_name) {
  return is_a<Platform>(platform) ? clGetExtensionFunctionAddress(func_name) : nullptr;
}
