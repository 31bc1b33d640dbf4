(* For programs on the generated binding: if a call fails, say why, and end with status 1. *)
MODULE Checks;
IMPORT OpenCL, Out, Platform;

PROCEDURE Fail*(message: ARRAY OF CHAR);
BEGIN Out.String(message); Out.Ln; Platform.Exit(1)
END Fail;

PROCEDURE Call*(name: ARRAY OF CHAR; code: OpenCL.Int);
  VAR error: ARRAY 64 OF CHAR;
BEGIN
  IF code = OpenCL.PlatformNotFoundKhr THEN
    Fail("There is no OpenCL platform.")
  ELSIF code # OpenCL.Success THEN
    OpenCL.ErrorName(code, error);
    Out.String(name); Out.String(" failed with "); Fail(error)
  END
END Call;

END Checks.
