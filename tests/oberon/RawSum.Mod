(* Adds two vectors with the generated binding alone, which must go on working as it is. *)
MODULE RawSum;
IMPORT SYSTEM, CL := OpenCL, Checks, Out;

CONST
  Count = 1000;
  Source = "kernel void add(global float* sum, global const float* a, global const float* b) { size_t i = get_global_id(0); sum[i] = a[i] + b[i]; }";

TYPE Vector = ARRAY Count OF REAL;

VAR platform, device, context, queue, kernel: CL.Address; code: CL.Int;

PROCEDURE Open;
BEGIN
  Checks.Call("GetPlatformIDs", CL.GetPlatformIDs(1, SYSTEM.ADR(platform), 0));
  Checks.Call("GetDeviceIDs",
    CL.GetDeviceIDs(platform, CL.DeviceTypeDefault, 1, SYSTEM.ADR(device), 0));
  context := CL.CreateContext(0, 1, SYSTEM.ADR(device), 0, 0, SYSTEM.ADR(code));
  Checks.Call("CreateContext", code);
  queue := CL.CreateCommandQueue(context, device, 0, SYSTEM.ADR(code));
  Checks.Call("CreateCommandQueue", code)
END Open;

PROCEDURE Build(source, name: ARRAY OF CHAR);
  VAR text, program: CL.Address;
BEGIN
  text := SYSTEM.ADR(source);
  program := CL.CreateProgramWithSource(context, 1, SYSTEM.ADR(text), 0, SYSTEM.ADR(code));
  Checks.Call("CreateProgramWithSource", code);
  Checks.Call("BuildProgram", CL.BuildProgram(program, 0, 0, 0, 0, 0));
  kernel := CL.CreateKernel(program, SYSTEM.ADR(name), SYSTEM.ADR(code));
  Checks.Call("CreateKernel", code)
END Build;

(* Copies the values to a new buffer, and makes that the kernel's argument. *)
PROCEDURE Pass(index: CL.Int; VAR values: Vector): CL.Address;
  VAR buffer: CL.Address;
BEGIN
  buffer := CL.CreateBuffer(context, CL.MemCopyHostPtr, SIZE(Vector), SYSTEM.ADR(values),
    SYSTEM.ADR(code));
  Checks.Call("CreateBuffer", code);
  Checks.Call("SetKernelArg", CL.SetKernelArg(kernel, index, SIZE(CL.Address), SYSTEM.ADR(buffer)));
  RETURN buffer
END Pass;

PROCEDURE Add;
  VAR a, b, sums: Vector; output, input: CL.Address; range: CL.Size; i: INTEGER;
    name: ARRAY 1024 OF CHAR;
BEGIN
  FOR i := 0 TO Count - 1 DO a[i] := i; b[i] := 2 * i; sums[i] := -1 END;
  output := Pass(0, sums); input := Pass(1, a); input := Pass(2, b);
  range := Count;
  Checks.Call("EnqueueNDRangeKernel",
    CL.EnqueueNDRangeKernel(queue, kernel, 1, 0, SYSTEM.ADR(range), 0, 0, 0, 0));
  Checks.Call("EnqueueReadBuffer",
    CL.EnqueueReadBuffer(queue, output, CL.True, 0, SIZE(Vector), SYSTEM.ADR(sums), 0, 0, 0));
  FOR i := 0 TO Count - 1 DO
    IF sums[i] # 3 * i THEN Checks.Fail("The sums are wrong.") END
  END;
  Checks.Call("GetPlatformInfo",
    CL.GetPlatformInfo(platform, CL.PlatformName, LEN(name), SYSTEM.ADR(name), 0));
  Out.String(name); Out.String(" added "); Out.Int(Count, 0);
  Out.String(" numbers; the last sum is "); Out.Int(ENTIER(sums[Count - 1]), 0); Out.Ln
END Add;

BEGIN Open; Build(Source, "add"); Add
END RawSum.
