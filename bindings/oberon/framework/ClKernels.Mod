(* Kernels. Arguments are set by their names in the kernel's source, are checked against their
   types, and stay set for later launches. *)
MODULE ClKernels;
IMPORT CL := OpenCL, ClBuffers, ClDevices, E := ClErrors, ClEvents, Host := ClHost, ClImages,
  ClObjects, P := ClParameters, ClPrograms, T := ClTexts;

TYPE
  Range = ARRAY 3 OF CL.Size;

  Kernel* = POINTER TO KernelDesc;
  KernelDesc* = RECORD (ClObjects.ObjectDesc)
    device-: ClDevices.Device;
    name-: T.Text;
    event-: ClEvents.Event; (* Of the latest launch *)
    parameters: POINTER TO ARRAY OF P.Parameter;
    count: CL.Int;
    group: Range (* All 0 if the platform chooses *)
  END;

PROCEDURE Inspected(kernel: Kernel; call: ARRAY OF CHAR): BOOLEAN;
  VAR code, i: CL.Int;
BEGIN
  code := CL.GetKernelWorkGroupInfo(kernel.handle, kernel.device.handle,
    CL.KernelCompileWorkGroupSize, SIZE(Range), Host.Address(kernel.group), 0);
  IF ~E.Passed(code, "clGetKernelWorkGroupInfo", call) THEN RETURN FALSE END;
  code :=
    CL.GetKernelInfo(kernel.handle, CL.KernelNumArgs, SIZE(CL.Int), Host.Address(kernel.count), 0);
  IF ~E.Passed(code, "clGetKernelInfo", call) THEN RETURN FALSE END;
  IF kernel.count > 0 THEN NEW(kernel.parameters, kernel.count) END;
  FOR i := 0 TO kernel.count - 1 DO
    kernel.parameters[i] := P.Read(kernel.handle, kernel.name, kernel.device, i, call);
    IF kernel.parameters[i] = NIL THEN RETURN FALSE END
  END;
  RETURN TRUE
END Inspected;

PROCEDURE Start(name: ARRAY OF CHAR): Kernel;
  VAR kernel: Kernel;
BEGIN NEW(kernel); kernel.name := T.Of(name); NEW(kernel.event); RETURN kernel
END Start;

PROCEDURE Create(kernel: Kernel; program: ClPrograms.Program; call: ARRAY OF CHAR);
  VAR handle: CL.Address; code: CL.Int;
BEGIN
  kernel.device := program.device;
  handle := CL.CreateKernel(program.handle, Host.Address(kernel.name^), Host.Address(code));
  IF code = CL.InvalidKernelName THEN
    E.Fail(code, call,
      T.Fill2("The program has no kernel '%'. It has '%'.", kernel.name, program.kernels))
  ELSIF E.Passed(code, "clCreateKernel", call) THEN
    (* A kernel keeps its program alive. *)
    ClObjects.Adopt(kernel, handle, CL.ReleaseKernel, ClPrograms.Weight);
    IF ~Inspected(kernel, call) THEN kernel.Release END
  END
END Create;

PROCEDURE New*(program: ClPrograms.Program; name: ARRAY OF CHAR): Kernel;
  CONST Call = "ClKernels.New";
  VAR kernel: Kernel;
BEGIN
  kernel := Start(name);
  IF ClObjects.Usable(program, "program", CL.InvalidProgram, Call)
    & ClDevices.Open(program.device, Call)
  THEN Create(kernel, program, Call)
  END;
  RETURN kernel
END New;

(* The kernel of a program that serves nothing else. *)
PROCEDURE Extract(program: ClPrograms.Program; name, call: ARRAY OF CHAR): Kernel;
  VAR kernel: Kernel;
BEGIN
  kernel := Start(name);
  IF program.handle # 0 THEN Create(kernel, program, call); program.Release END;
  RETURN kernel
END Extract;

(* Build and Load are short for those of ClPrograms, with no options, and then New. *)
PROCEDURE Build*(device: ClDevices.Device; source, name: ARRAY OF CHAR): Kernel;
  CONST Call = "ClKernels.Build";
BEGIN RETURN Extract(ClPrograms.FromSource(device, source, "", Call), name, Call)
END Build;

PROCEDURE Load*(device: ClDevices.Device; path, name: ARRAY OF CHAR): Kernel;
  CONST Call = "ClKernels.Load";
BEGIN RETURN Extract(ClPrograms.FromFile(device, path, "", Call), name, Call)
END Load;

PROCEDURE Found(kernel: Kernel; name, call: ARRAY OF CHAR; VAR parameter: P.Parameter): BOOLEAN;
  VAR i: CL.Int; names: T.Text;
BEGIN
  IF ~ClObjects.Usable(kernel, "kernel", CL.InvalidKernel, call) THEN RETURN FALSE END;
  FOR i := 0 TO kernel.count - 1 DO
    parameter := kernel.parameters[i];
    IF parameter.name^ = name THEN RETURN TRUE END
  END;
  names := T.Of("none");
  FOR i := 0 TO kernel.count - 1 DO
    IF i = 0 THEN names := kernel.parameters[i].name
    ELSE names := T.Fill2("%, %", names, kernel.parameters[i].name)
    END
  END;
  E.Fail(CL.InvalidArgIndex, call,
    T.Fill3("Kernel '%' has no argument '%'. It has %.", kernel.name, T.Of(name), names));
  RETURN FALSE
END Found;

(* For any integer type that holds the value. *)
PROCEDURE (kernel: Kernel) SetInt*(name: ARRAY OF CHAR; value: CL.Long);
  CONST Call = "Kernel.SetInt";
  VAR parameter: P.Parameter;
BEGIN IF Found(kernel, name, Call, parameter) THEN parameter.SetInt(value, Call) END
END SetInt;

(* For float and double. *)
PROCEDURE (kernel: Kernel) SetReal*(name: ARRAY OF CHAR; value: LONGREAL);
  CONST Call = "Kernel.SetReal";
  VAR parameter: P.Parameter;
BEGIN IF Found(kernel, name, Call, parameter) THEN parameter.SetReal(value, Call) END
END SetReal;

(* For a vector, a struct or a typedef: any variable of its size. *)
PROCEDURE (kernel: Kernel) SetValue*(name: ARRAY OF CHAR; VAR value: ARRAY OF Host.Byte);
  CONST Call = "Kernel.SetValue";
  VAR parameter: P.Parameter;
BEGIN IF Found(kernel, name, Call, parameter) THEN parameter.SetValue(value, Call) END
END SetValue;

(* For a local pointer: that many bytes for each work-group. *)
PROCEDURE (kernel: Kernel) SetLocal*(name: ARRAY OF CHAR; size: CL.Size);
  CONST Call = "Kernel.SetLocal";
  VAR parameter: P.Parameter;
BEGIN IF Found(kernel, name, Call, parameter) THEN parameter.SetLocal(size, Call) END
END SetLocal;

PROCEDURE (kernel: Kernel) SetBuffer*(name: ARRAY OF CHAR; buffer: ClBuffers.Buffer);
  CONST Call = "Kernel.SetBuffer";
  VAR parameter: P.Parameter;
BEGIN IF Found(kernel, name, Call, parameter) THEN parameter.SetBuffer(buffer, Call) END
END SetBuffer;

PROCEDURE (kernel: Kernel) SetImage*(name: ARRAY OF CHAR; image: ClImages.Image);
  CONST Call = "Kernel.SetImage";
  VAR parameter: P.Parameter;
BEGIN IF Found(kernel, name, Call, parameter) THEN parameter.SetImage(image, Call) END
END SetImage;

PROCEDURE (kernel: Kernel) SetSampler*(name: ARRAY OF CHAR; sampler: ClImages.Sampler);
  CONST Call = "Kernel.SetSampler";
  VAR parameter: P.Parameter;
BEGIN IF Found(kernel, name, Call, parameter) THEN parameter.SetSampler(sampler, Call) END
END SetSampler;

PROCEDURE Spell(x, y, z: CL.Size): T.Text;
BEGIN RETURN T.Fill3("% x % x %", T.Int(x), T.Int(y), T.Int(z))
END Spell;

(* The size of a work-group in later launches, with 1 for a dimension that they lack. Without it,
   that is the size which the kernel requires, or else the platform's choice. *)
PROCEDURE (kernel: Kernel) SetGroup*(x, y, z: CL.Size);
  CONST Call = "Kernel.SetGroup";
BEGIN
  IF ~ClObjects.Usable(kernel, "kernel", CL.InvalidKernel, Call) THEN RETURN END;
  IF (x < 1) OR (y < 1) OR (z < 1) THEN
    E.Fail(CL.InvalidWorkGroupSize, Call, T.Fill("A work-group cannot be %.", Spell(x, y, z)))
  ELSE kernel.group[0] := x; kernel.group[1] := y; kernel.group[2] := z
  END
END SetGroup;

PROCEDURE Ready(kernel: Kernel; call: ARRAY OF CHAR): BOOLEAN;
  VAR i: CL.Int;
BEGIN
  IF ~ClObjects.Usable(kernel, "kernel", CL.InvalidKernel, call)
    OR ~ClDevices.Open(kernel.device, call)
  THEN RETURN FALSE
  END;
  FOR i := 0 TO kernel.count - 1 DO
    IF ~kernel.parameters[i].Ready(call) THEN RETURN FALSE END
  END;
  RETURN TRUE
END Ready;

PROCEDURE Enqueue(kernel: Kernel; dimensions: CL.Int; x, y, z: CL.Size;
  VAR event: CL.Address): CL.Int;
  VAR range: Range; group: CL.Address; i: CL.Int;
BEGIN
  IF (x < 0) OR (y < 0) OR (z < 0) THEN RETURN CL.InvalidGlobalWorkSize END;
  (* OpenCL 1.2 refuses an empty range. *)
  IF (x = 0) OR (y = 0) OR (z = 0) THEN
    RETURN CL.EnqueueMarkerWithWaitList(kernel.device.queue, 0, 0, Host.Address(event))
  END;
  FOR i := dimensions TO LEN(range) - 1 DO
    IF kernel.group[i] > 1 THEN RETURN CL.InvalidWorkGroupSize END
  END;
  range[0] := x; range[1] := y; range[2] := z;
  IF kernel.group[0] = 0 THEN group := 0 ELSE group := Host.Address(kernel.group) END;
  RETURN CL.EnqueueNDRangeKernel(kernel.device.queue, kernel.handle, dimensions, 0,
    Host.Address(range), group, 0, 0, Host.Address(event))
END Enqueue;

PROCEDURE Launch(kernel: Kernel; dimensions: CL.Int; x, y, z: CL.Size; call: ARRAY OF CHAR);
  VAR event: CL.Address; code: CL.Int; range: T.Text;
BEGIN
  NEW(kernel.event); (* If this launch fails, the one before must not pass for it *)
  IF ~Ready(kernel, call) THEN RETURN END;
  kernel.device.backlog.Settle(call);
  code := Enqueue(kernel, dimensions, x, y, z, event);
  IF code = CL.Success THEN
    kernel.event := kernel.device.backlog.Add(event, kernel.name, call);
    E.Check(CL.Flush(kernel.device.queue), "clFlush", call)
  ELSE
    range := Spell(x, y, z);
    IF kernel.group[0] # 0 THEN
      range := T.Fill2("% in groups of %", range,
        Spell(kernel.group[0], kernel.group[1], kernel.group[2]))
    END;
    E.Fail(code, call, T.Fill2("Kernel '%' cannot run over %.", kernel.name, range))
  END
END Launch;

(* Starts the kernel for that many work-items, and returns without waiting for it. *)
PROCEDURE (kernel: Kernel) Run*(count: CL.Size);
BEGIN Launch(kernel, 1, count, 1, 1, "Kernel.Run")
END Run;

PROCEDURE (kernel: Kernel) Run2D*(width, height: CL.Size);
BEGIN Launch(kernel, 2, width, height, 1, "Kernel.Run2D")
END Run2D;

PROCEDURE (kernel: Kernel) Run3D*(width, height, depth: CL.Size);
BEGIN Launch(kernel, 3, width, height, depth, "Kernel.Run3D")
END Run3D;

END ClKernels.
