(* Drop COUNT FLOATS makes that many buffers of that size, runs a kernel on each tenth, and drops
   them all. *)
MODULE Drop;
IMPORT ClBuffers, ClKernels, Expect, Modules;

VAR count, floats, i: LONGINT; values: POINTER TO ARRAY OF REAL;
  kernel: ClKernels.Kernel; buffer: ClBuffers.Buffer;

BEGIN
  Modules.GetIntArg(1, count); Modules.GetIntArg(2, floats);
  NEW(values, floats); values[0] := 1;
  kernel := Expect.Kernel("scale"); kernel.SetReal("by", -1);
  FOR i := 1 TO count DO
    buffer := ClBuffers.OfReals(Expect.device, values^);
    IF i MOD 10 = 0 THEN
      kernel.SetBuffer("values", buffer); kernel.Run(1); buffer.ReadPart(0, 1, values^, 0);
      Expect.That((values[0] < 0) = ODD(i DIV 10), "each launch changes the sign")
    END
  END
END Drop.
