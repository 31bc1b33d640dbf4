// Adds two vectors with LWJGL 2.9:
//
//   weft run -- java -cp /usr/share/java/lwjgl.jar VectorSum.java
import static org.lwjgl.opencl.CL10.*;

import java.nio.FloatBuffer;
import java.util.List;
import org.lwjgl.BufferUtils;
import org.lwjgl.LWJGLException;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.*;

public class VectorSum {
  static final int COUNT = 1000;
  static final String SOURCE = """
      kernel void add(global float* sum, global const float* a, global const float* b) {
        size_t i = get_global_id(0);
        sum[i] = a[i] + b[i];
      }""";

  static void fail(String message) {
    System.err.println(message);
    System.exit(1);
  }

  static CLPlatform firstPlatform() {
    try {
      CL.create();
      List<CLPlatform> platforms = CLPlatform.getPlatforms();
      if (platforms != null) return platforms.get(0);
      fail("There is no OpenCL platform.");
    } catch (LWJGLException | OpenCLException error) {
      fail("There is no OpenCL platform: " + error.getMessage());
    }
    return null;
  }

  static CLMem multiples(CLContext context, int factor) {
    FloatBuffer values = BufferUtils.createFloatBuffer(COUNT);
    for (int i = 0; i < COUNT; ++i) values.put(i, i * factor);
    return clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, values, null);
  }

  public static void main(String[] arguments) throws LWJGLException {
    CLPlatform platform = firstPlatform();
    List<CLDevice> devices = platform.getDevices(CL_DEVICE_TYPE_DEFAULT);
    CLContext context = CLContext.create(platform, devices, null);
    CLCommandQueue queue = clCreateCommandQueue(context, devices.get(0), 0, null);
    CLProgram program = clCreateProgramWithSource(context, SOURCE, null);
    Util.checkCLError(clBuildProgram(program, devices.get(0), "", null));

    CLMem output = clCreateBuffer(context, CL_MEM_WRITE_ONLY, COUNT * Float.BYTES, null);
    CLKernel add = clCreateKernel(program, "add", null);
    add.setArg(0, output).setArg(1, multiples(context, 1)).setArg(2, multiples(context, 2));
    PointerBuffer range = BufferUtils.createPointerBuffer(1).put(0, COUNT);
    Util.checkCLError(clEnqueueNDRangeKernel(queue, add, 1, null, range, null, null, null));
    FloatBuffer sums = BufferUtils.createFloatBuffer(COUNT);
    Util.checkCLError(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sums, null, null));

    for (int i = 0; i < COUNT; ++i) if (sums.get(i) != 3 * i) fail("Sum " + i + " is wrong.");
    System.out.printf("%s added %d numbers; the last sum is %.0f%n",
        platform.getInfoString(CL_PLATFORM_NAME), COUNT, sums.get(COUNT - 1));
    clReleaseContext(context);
  }
}
