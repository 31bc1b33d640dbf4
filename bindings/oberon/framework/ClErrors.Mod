(* What a call does when it fails: it halts the program, or keeps the error for Take. *)
MODULE ClErrors;
IMPORT CL := OpenCL, Host := ClHost, T := ClTexts;

CONST NewLine = 0AX;

TYPE
  Error* = POINTER TO ErrorDesc;
  ErrorDesc* = RECORD
    code-: CL.Int;    (* One of module OpenCL's constants, such as InvalidValue *)
    name-: T.Text;    (* "CL_INVALID_VALUE" *)
    call-: T.Text;    (* The procedure that the program called: "Buffer.Read" *)
    message-: T.Text; (* The cause, in a sentence *)
    log-: T.Text;     (* The compiler's log if a build failed, and otherwise empty *)
    later-: LONGINT   (* How many more calls failed before this error was taken *)
  END;

  (* Lives until the program ends. *)
  Reminder = POINTER TO ReminderDesc;
  ReminderDesc = RECORD (Host.CollectableDesc) END;

VAR
  halting*: BOOLEAN; (* TRUE at the start *)
  kept: Error;
  reminder: Reminder;

(* Writes the error to standard error. *)
PROCEDURE (error: Error) Print*;
  VAR line: T.Text; length: LONGINT;
BEGIN
  line := T.Fill3("% (% in %)", error.message, error.name, error.call);
  Host.Complain(T.Join(line, T.Of(NewLine)));
  Host.Complain(error.log);
  length := T.Length(error.log^);
  IF (length > 0) & (error.log[length - 1] # NewLine) THEN Host.Complain(T.Of(NewLine)) END
END Print;

(* The first error since the last Take, or NIL if every call succeeded. *)
PROCEDURE Take*(): Error;
  VAR error: Error;
BEGIN error := kept; kept := NIL; RETURN error
END Take;

PROCEDURE (reminder: Reminder) Finalize*;
BEGIN
  IF kept # NIL THEN Host.Complain(T.Of("The program never took this error: ")); kept.Print END
END Finalize;

(* The rest is for the framework, and for modules that extend it. *)

PROCEDURE FailWithLog*(code: CL.Int; call: ARRAY OF CHAR; message, log: T.Text);
  VAR error: Error; name: ARRAY 64 OF CHAR;
BEGIN
  NEW(error); CL.ErrorName(code, name);
  error.code := code; error.name := T.Of(name); error.call := T.Of(call);
  error.message := message; error.log := log; error.later := 0;
  IF halting THEN error.Print; Host.Halt
  ELSIF kept = NIL THEN kept := error
  ELSE INC(kept.later)
  END
END FailWithLog;

PROCEDURE Fail*(code: CL.Int; call: ARRAY OF CHAR; message: T.Text);
BEGIN FailWithLog(code, call, message, T.Of(""))
END Fail;

(* Fails unless the code, which that function of OpenCL returned, means success. *)
PROCEDURE Check*(code: CL.Int; function, call: ARRAY OF CHAR);
BEGIN
  IF code # CL.Success THEN
    Fail(code, call, T.Fill2("% failed with code %.", T.Of(function), T.Int(code)))
  END
END Check;

PROCEDURE Passed*(code: CL.Int; function, call: ARRAY OF CHAR): BOOLEAN;
BEGIN Check(code, function, call); RETURN code = CL.Success
END Passed;

BEGIN halting := TRUE; kept := NIL; NEW(reminder); Host.Track(reminder)
END ClErrors.
