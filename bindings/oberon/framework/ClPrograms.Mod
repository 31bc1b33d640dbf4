(* Programs in OpenCL C, built for one device. *)
MODULE ClPrograms;
IMPORT CL := OpenCL, ClDevices, E := ClErrors, Host := ClHost, ClObjects, T := ClTexts;

CONST Weight* = 1024 * 1024; (* A guess at the bytes that a platform keeps for a program *)

TYPE
  Program* = POINTER TO ProgramDesc;
  ProgramDesc* = RECORD (ClObjects.ObjectDesc)
    device-: ClDevices.Device;
    log-: T.Text;    (* The compiler's errors and warnings *)
    kernels-: T.Text (* Their names, with ";" between them *)
  END;

PROCEDURE Start(device: ClDevices.Device): Program;
  VAR program: Program;
BEGIN
  NEW(program); program.device := device; program.log := T.Of(""); program.kernels := program.log;
  RETURN program
END Start;

(* The property is CL.ProgramBuildLog or CL.ProgramKernelNames. *)
PROCEDURE Query(program: Program; property: CL.Int; call: ARRAY OF CHAR): T.Text;
  VAR size: CL.Size; text: T.Text;

  PROCEDURE Got(room: CL.Size; value: CL.Address): BOOLEAN;
  BEGIN
    IF property = CL.ProgramBuildLog THEN
      RETURN E.Passed(CL.GetProgramBuildInfo(program.handle, program.device.handle, property, room,
        value, Host.Address(size)), "clGetProgramBuildInfo", call)
    END;
    RETURN E.Passed(CL.GetProgramInfo(program.handle, property, room, value, Host.Address(size)),
      "clGetProgramInfo", call)
  END Got;

BEGIN
  IF Got(0, 0) THEN
    NEW(text, size + 1);
    IF Got(size, Host.Address(text^)) THEN RETURN text END
  END;
  RETURN T.Of("")
END Query;

(* The source fills its array, but for the closing 0X. The origin names it in a message. *)
PROCEDURE Compile(program: Program; source, options, origin: T.Text; call: ARRAY OF CHAR);
  VAR start, handle: CL.Address; length: CL.Size; code: CL.Int;
BEGIN
  IF ~ClDevices.Open(program.device, call) THEN RETURN END;
  (* Not every platform accepts a byte-order mark. *)
  IF (source[0] = 0EFX) & (source[1] = 0BBX) & (source[2] = 0BFX) THEN
    source := T.Part(source^, 3, LEN(source^) - 1)
  END;
  start := Host.Address(source^); length := LEN(source^) - 1;
  handle := CL.CreateProgramWithSource(program.device.context, 1, Host.Address(start),
    Host.Address(length), Host.Address(code));
  IF ~E.Passed(code, "clCreateProgramWithSource", call) THEN RETURN END;
  ClObjects.Adopt(program, handle, CL.ReleaseProgram, Weight);
  options := T.Join(T.Of("-cl-kernel-arg-info "), options);
  code := CL.BuildProgram(handle, 0, 0, Host.Address(options^), 0, 0);
  program.log := Query(program, CL.ProgramBuildLog, call);
  IF code = CL.Success THEN program.kernels := Query(program, CL.ProgramKernelNames, call)
  ELSE
    program.Release;
    E.FailWithLog(code, call, T.Fill2("% does not build for %.", origin, program.device.name),
      program.log)
  END
END Compile;

(* The option with which a file finds the headers beside it. *)
PROCEDURE IncludeOption(path: T.Text): T.Text;
  VAR end: LONGINT; folder: T.Text;
BEGIN
  end := T.Length(path^);
  WHILE (end > 0) & (path[end - 1] # "/") DO DEC(end) END;
  folder := T.Part(path^, 0, end);
  (* OpenCL has no way to write a quotation mark in an option. *)
  IF (end = 0) OR T.Contains(folder, '"') THEN RETURN T.Of("") END;
  IF T.Contains(folder, " ") OR T.Contains(folder, "'") THEN RETURN T.Fill('-I "%" ', folder) END;
  RETURN T.Fill("-I % ", folder)
END IncludeOption;

(* For the framework: Build and Load, with the name of the call for their errors. *)

PROCEDURE FromSource*(device: ClDevices.Device; source, options, call: ARRAY OF CHAR): Program;
  VAR program: Program;
BEGIN
  program := Start(device);
  Compile(program, T.Of(source), T.Of(options), T.Of("The source"), call);
  RETURN program
END FromSource;

PROCEDURE FromFile*(device: ClDevices.Device; path, options, call: ARRAY OF CHAR): Program;
  VAR program: Program; file, source, cause: T.Text;
BEGIN
  program := Start(device);
  file := Host.Locate(T.Of(path)); source := Host.ReadFile(file, cause);
  IF source = NIL THEN
    E.Fail(CL.InvalidValue, call, T.Fill2("Cannot read '%': %.", T.Of(path), cause))
  ELSE
    Compile(program, source, T.Join(IncludeOption(file), T.Of(options)), T.Fill("'%'", file), call)
  END;
  RETURN program
END FromFile;

(* The options are those of clBuildProgram, such as "-D SIZE=16". *)
PROCEDURE Build*(device: ClDevices.Device; source, options: ARRAY OF CHAR): Program;
BEGIN RETURN FromSource(device, source, options, "ClPrograms.Build")
END Build;

(* A relative path starts from the working directory, or else from the executable's folder. *)
PROCEDURE Load*(device: ClDevices.Device; path, options: ARRAY OF CHAR): Program;
BEGIN RETURN FromFile(device, path, options, "ClPrograms.Load")
END Load;

END ClPrograms.
