(* What the test programs share. Each starts by printing its platform. *)
MODULE Expect;
IMPORT CL := OpenCL, ClDevices, ClErrors, ClKernels, ClPrograms, ClTexts, Out;

VAR device-: ClDevices.Device; program: ClPrograms.Program;

PROCEDURE That*(holds: BOOLEAN; claim: ARRAY OF CHAR);
BEGIN IF ~holds THEN Out.String("False: "); Out.String(claim); Out.Ln; HALT(1) END
END That;

(* Exactly one call has failed since the last look, and in this way. *)
PROCEDURE Error*(code: CL.Int; call, words: ARRAY OF CHAR);
  VAR error: ClErrors.Error;
BEGIN
  error := ClErrors.Take();
  That(error # NIL, words);
  IF (error.code # code) OR (error.call^ # call) OR ~ClTexts.Contains(error.message, words)
    OR (error.later # 0)
  THEN error.Print; That(FALSE, words)
  END
END Error;

PROCEDURE NoError*;
  VAR error: ClErrors.Error;
BEGIN
  error := ClErrors.Take();
  IF error # NIL THEN error.Print; That(FALSE, "no call has failed") END
END NoError;

PROCEDURE Kernel*(name: ARRAY OF CHAR): ClKernels.Kernel;
BEGIN
  IF program # NIL THEN (* It is built *)
  ELSIF SIZE(INTEGER) = 2 THEN
    program := ClPrograms.Load(device, "tests.cl", "-D INTEGER=short -D LONGINT=int")
  ELSE program := ClPrograms.Load(device, "tests.cl", "-D INTEGER=int -D LONGINT=long")
  END;
  RETURN ClKernels.New(program, name)
END Kernel;

BEGIN device := ClDevices.Default(); Out.String(device.platform^); Out.Ln
END Expect.
