(* Every kind of error has its code, its call and its cause, in a program that does not halt.
   It needs two devices. *)
MODULE Errors;
IMPORT CL := OpenCL, B := ClBuffers, D := ClDevices, ClErrors, I := ClImages, K := ClKernels,
  P := ClPrograms, ClTexts, X := Expect;

VAR device: D.Device; four: ARRAY 4 OF REAL; five: ARRAY 5 OF REAL;

PROCEDURE Devices;
  VAR missing: D.Device; buffer: B.Buffer;
BEGIN
  missing := D.Get(2); X.Error(CL.DeviceNotFound, "ClDevices.Get", "the last is device 1");
  missing := D.Get(-1); X.Error(CL.DeviceNotFound, "ClDevices.Get", "no device -1");
  missing := D.OfKind(D.Gpu); X.Error(CL.DeviceNotFound, "ClDevices.OfKind", "that kind");
  missing := D.Named("50% off"); X.Error(CL.DeviceNotFound, "ClDevices.Named", "'50% off'");
  missing.Finish; X.Error(CL.InvalidDevice, "Device.Finish", "device was never made");
  buffer := B.OfReals(NIL, four); X.Error(CL.InvalidDevice, "ClBuffers.OfReals", "device is NIL");
  buffer := B.OfReals(D.Get(1), four); buffer.device.Release;
  buffer.Read(four); X.Error(CL.InvalidDevice, "Buffer.Read", "device was released")
END Devices;

PROCEDURE Buffers;
  VAR buffer: B.Buffer;
BEGIN
  buffer := B.New(device, "float", 0); X.Error(CL.InvalidBufferSize, "ClBuffers.New", "not 0");
  buffer := B.New(device, "float", 4611686018427387905); (* Its size in bytes wraps to 4 *)
  X.Error(CL.InvalidBufferSize, "ClBuffers.New", "not 4611686018427387905");
  buffer := B.New(device, "REAL", 4); X.Error(CL.InvalidValue, "ClBuffers.New", "'REAL' is no");
  buffer := B.Of(device, "float5", five); X.Error(CL.InvalidValue, "ClBuffers.Of", "'float5'");
  buffer := B.Of(device, "float4", five);
  X.Error(CL.InvalidBufferSize, "ClBuffers.Of", "20 bytes are no whole number");
  buffer.Read(five); X.Error(CL.InvalidMemObject, "Buffer.Read", "buffer was never made");
  buffer := B.OfReals(device, four); five[0] := 9;
  buffer.Read(five); X.Error(CL.InvalidValue, "Buffer.Read", "20 bytes, but the buffer of float");
  buffer.Write(five[0]); X.Error(CL.InvalidValue, "Buffer.Write", "has 4 bytes");
  buffer.ReadPart(2, 3, five, 0); X.Error(CL.InvalidValue, "Buffer.ReadPart", "buffer has 4");
  buffer.ReadPart(0, 3, five, 3); X.Error(CL.InvalidValue, "Buffer.ReadPart", "array has 5");
  buffer.WritePart(0, 1, five, -1); X.Error(CL.InvalidValue, "Buffer.WritePart", "index -1");
  buffer.WritePart(0, -1, five, 0); X.Error(CL.InvalidValue, "Buffer.WritePart", "no -1");
  X.That(five[0] = 9, "a read that fails leaves the array alone");
  buffer.Release; buffer.Release; X.NoError;
  buffer.Write(four); X.Error(CL.InvalidMemObject, "Buffer.Write", "buffer was released")
END Buffers;

PROCEDURE Images;
  VAR image: I.Image; sampler: I.Sampler; error: ClErrors.Error;
BEGIN
  image := I.New(device, I.Rgba8, 0, 2); X.Error(CL.InvalidImageSize, "ClImages.New", "0 x 2");
  image := I.New(device, CL.Rgba * I.Order + CL.UnormShort565, 2, 2);
  error := ClErrors.Take(); (* Platforms differ in its code *)
  X.That(ClTexts.Contains(error.message, "2 x 2 x 1 in that format"), "a format is refused");
  image.Read(four); X.Error(CL.InvalidMemObject, "Image.Read", "image was never made");
  image := I.New(device, I.Rgba8, 2, 2);
  image.Write(five); X.Error(CL.InvalidValue, "Image.Write", "20 bytes, but the image has 16");
  sampler := I.NewSampler(device, FALSE, I.Linear, I.Edge);
  X.Error(CL.InvalidValue, "ClImages.NewSampler", "and then Nearest or Linear")
END Images;

PROCEDURE Programs;
  VAR program: P.Program; kernel: K.Kernel; error: ClErrors.Error;
BEGIN
  program := P.Load(device, "absent.cl", "");
  X.Error(CL.InvalidValue, "ClPrograms.Load", "'absent.cl': No such file");
  kernel := K.New(program, "k"); X.Error(CL.InvalidProgram, "ClKernels.New", "never made");
  kernel := K.Load(device, ".", "k"); X.Error(CL.InvalidValue, "ClKernels.Load", "Is a directory");
  kernel := X.Kernel("scal"); X.Error(CL.InvalidKernelName, "ClKernels.New", "scale");
  kernel := K.Build(device, "kernel void k() { misspelt = 1; }", "k");
  kernel.SetInt("n", 1); kernel.Run(1); kernel.event.Wait;
  error := ClErrors.Take();
  X.That((error.name^ = "CL_BUILD_PROGRAM_FAILURE") & (error.call^ = "ClKernels.Build")
    & ClTexts.Contains(error.log, "misspelt"), "the first error is kept, with its log");
  X.That(error.later = 3, "later errors are counted")
END Programs;

PROCEDURE Numbers;
  VAR k: K.Kernel;
BEGIN
  k := X.Kernel("integers");
  k.SetInt("C", 1); X.Error(CL.InvalidArgIndex, "Kernel.SetInt", "no argument 'C'. It has out, c,");
  k.SetInt("c", 128); X.Error(CL.InvalidArgValue, "Kernel.SetInt", "is char, and cannot take 128");
  k.SetInt("s", -32769); X.Error(CL.InvalidArgValue, "Kernel.SetInt", "cannot take -32769");
  k.SetInt("ui", 4294967296); X.Error(CL.InvalidArgValue, "Kernel.SetInt", "take 4294967296");
  k.SetInt("ul", -1); X.Error(CL.InvalidArgValue, "Kernel.SetInt", "cannot take -1");
  k.SetInt("out", 0); X.Error(CL.InvalidArgValue, "Kernel.SetInt", "is long*, and cannot");
  k.SetReal("i", 1); X.Error(CL.InvalidArgValue, "Kernel.SetReal", "int, and cannot take a real");
  k := X.Kernel("reals");
  k.SetInt("f", 1); X.Error(CL.InvalidArgValue, "Kernel.SetInt", "'f' of kernel 'reals' is float");
  k.SetReal("f", 1.0D39); X.Error(CL.InvalidArgValue, "Kernel.SetReal", "so large");
  k.SetReal("v", 1); X.Error(CL.InvalidArgValue, "Kernel.SetReal", "is float4");
  k.SetReal("body", 1); X.Error(CL.InvalidArgValue, "Kernel.SetReal", "with SetValue");
  k.SetValue("v", five); X.Error(CL.InvalidArgSize, "Kernel.SetValue", "20 bytes");
  k.SetValue("out", four); X.Error(CL.InvalidArgValue, "Kernel.SetValue", "cannot take a value")
END Numbers;

PROCEDURE Objects;
  VAR k: K.Kernel;
BEGIN
  k := X.Kernel("reverse");
  k.SetBuffer("values", B.New(device, "int", 4));
  X.Error(CL.InvalidArgValue, "Kernel.SetBuffer", "is float*, and cannot take a buffer of int");
  k.SetBuffer("values", B.New(device, "double", 4));
  X.Error(CL.InvalidArgValue, "Kernel.SetBuffer", "a buffer of double");
  k.SetBuffer("values", B.OfRecords(device, four));
  X.Error(CL.InvalidArgValue, "Kernel.SetBuffer", "a buffer of records");
  k.SetBuffer("values", B.OfReals(D.Get(1), four));
  X.Error(CL.InvalidContext, "Kernel.SetBuffer", "another device");
  k.SetBuffer("values", NIL); X.Error(CL.InvalidMemObject, "Kernel.SetBuffer", "buffer is NIL");
  k.SetBuffer("tile", B.OfReals(device, four));
  X.Error(CL.InvalidArgValue, "Kernel.SetBuffer", "is local float*");
  k.SetLocal("values", 16); X.Error(CL.InvalidArgValue, "Kernel.SetLocal", "local memory");
  k.SetLocal("tile", 6); X.Error(CL.InvalidArgSize, "Kernel.SetLocal", "6 bytes");
  k := X.Kernel("probe");
  k.SetBuffer("volume", B.OfReals(device, four));
  X.Error(CL.InvalidArgValue, "Kernel.SetBuffer", "is image3d_t");
  k.SetImage("volume", I.New(device, I.Rgba8, 2, 2));
  X.Error(CL.InvalidArgValue, "Kernel.SetImage", "cannot take an image2d_t");
  k.SetSampler("volume", I.NewSampler(device, FALSE, I.Edge, I.Nearest));
  X.Error(CL.InvalidArgValue, "Kernel.SetSampler", "cannot take a sampler")
END Objects;

PROCEDURE Launches;
  VAR k: K.Kernel; buffer: B.Buffer;
BEGIN
  k := X.Kernel("scale"); buffer := B.OfReals(device, four); k.SetBuffer("values", buffer);
  k.event.Wait; X.Error(CL.InvalidEvent, "Event.Wait", "event was never made");
  k.Run(4); X.Error(CL.InvalidKernelArgs, "Kernel.Run", "'by' of kernel 'scale' is float, and is");
  k.SetReal("by", 2); k.Run(4); X.NoError;
  k.SetInt("by", 3); X.Error(CL.InvalidArgValue, "Kernel.SetInt", "an integer");
  k.Run(4); X.Error(CL.InvalidKernelArgs, "Kernel.Run", "is not set");
  k.SetReal("by", 2);
  k.Run2D(4, -1); X.Error(CL.InvalidGlobalWorkSize, "Kernel.Run2D", "over 4 x -1 x 1");
  k.SetGroup(0, 1, 1); X.Error(CL.InvalidWorkGroupSize, "Kernel.SetGroup", "0 x 1 x 1");
  k.SetGroup(3, 1, 1);
  k.Run(4); X.Error(CL.InvalidWorkGroupSize, "Kernel.Run", "4 x 1 x 1 in groups of 3 x 1 x 1");
  k.SetGroup(2, 2, 1); k.Run(4); X.Error(CL.InvalidWorkGroupSize, "Kernel.Run", "of 2 x 2 x 1");
  buffer.Release; k.Run(4); X.Error(CL.InvalidKernelArgs, "Kernel.Run", "object was released");
  k.Release; k.Run(4); X.Error(CL.InvalidKernel, "Kernel.Run", "kernel was released")
END Launches;

BEGIN
  device := X.device; ClErrors.halting := FALSE;
  Devices; Buffers; Images; Programs; Numbers; Objects; Launches;
  X.NoError
END Errors.
