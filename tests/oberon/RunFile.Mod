(* RunFile FILE halt|go|ignore runs that file's kernel k, and prints the int that it leaves.
   With "go" it prints the name of the error itself, and with "ignore" it never looks. *)
MODULE RunFile;
IMPORT CL := OpenCL, ClBuffers, ClErrors, ClKernels, Expect, Modules, Out;

VAR path, mode: ARRAY 1024 OF CHAR; kernel: ClKernels.Kernel; buffer: ClBuffers.Buffer;
  value: CL.Int; error: ClErrors.Error;

BEGIN
  Modules.GetArg(1, path); Modules.GetArg(2, mode);
  ClErrors.halting := mode = "halt";
  value := 0; buffer := ClBuffers.Of(Expect.device, "int", value);
  kernel := ClKernels.Load(Expect.device, path, "k");
  kernel.SetBuffer("out", buffer); kernel.Run(1); buffer.Read(value);
  IF mode = "go" THEN error := ClErrors.Take() END;
  IF error # NIL THEN Out.String(error.name^) ELSE Out.Int(value, 0) END;
  Out.Ln
END RunFile.
