(* What all objects share: a handle of OpenCL that is released on request, or when the object is
   collected. A procedure that fails to make an object returns one without a handle, never NIL, so
   a program that does not halt gets another error from using it, and no trap. *)
MODULE ClObjects;
IMPORT CL := OpenCL, E := ClErrors, Host := ClHost, T := ClTexts;

CONST
  HandleWeight = 4096; (* A guess at the bytes that a platform keeps for any object *)
  LeastAllowance = 32 * 1024 * 1024;

TYPE
  Releaser* = PROCEDURE (handle: CL.Address): CL.Int;

  Object* = POINTER TO ObjectDesc;
  ObjectDesc* = RECORD (Host.CollectableDesc)
    handle-: CL.Address; (* For module OpenCL. It is 0 if the object was released, or never made *)
    release: Releaser;
    weight: CL.Size;
    era: LONGINT
  END;

VAR
  (* The collector sees a buffer as a few bytes, and by itself would let a device fill up with
     dropped ones. So what was made in this era is weighed, and a collection begins the next. *)
  era: LONGINT;
  weightOfEra: CL.Size;

(* Releasing an object again does nothing. *)
PROCEDURE (object: Object) Release*;
  VAR handle: CL.Address;
BEGIN
  IF object.handle = 0 THEN RETURN END;
  handle := object.handle; object.handle := 0;
  IF object.era = era THEN DEC(weightOfEra, object.weight) END;
  E.Check(object.release(handle), "Releasing the handle", "Object.Release")
END Release;

PROCEDURE (object: Object) Finalize*;
BEGIN object.Release
END Finalize;

(* The rest is for the framework, and for modules that extend it. *)

(* Gives the object a handle, behind which the platform holds about that many bytes. *)
PROCEDURE Adopt*(object: Object; handle: CL.Address; release: Releaser; bytes: CL.Size);
BEGIN
  (* A collection takes longer in a large heap, so there it is rarer. *)
  IF (weightOfEra > LeastAllowance) & (weightOfEra > Host.HeapInUse()) THEN
    INC(era); weightOfEra := 0; Host.Collect
  END;
  object.handle := handle; object.release := release;
  object.weight := bytes + HandleWeight; object.era := era;
  INC(weightOfEra, object.weight);
  Host.Track(object)
END Adopt;

(* Fails with that code unless the object has a handle. The noun says what it is. *)
PROCEDURE Usable*(object: Object; noun: ARRAY OF CHAR; code: CL.Int; call: ARRAY OF CHAR): BOOLEAN;
BEGIN
  IF object = NIL THEN E.Fail(code, call, T.Fill("The % is NIL.", T.Of(noun)))
  ELSIF object.handle # 0 THEN RETURN TRUE
  ELSIF object.release # NIL THEN E.Fail(code, call, T.Fill("The % was released.", T.Of(noun)))
  ELSE E.Fail(code, call, T.Fill("The % was never made.", T.Of(noun)))
  END;
  RETURN FALSE
END Usable;

BEGIN era := 0; weightOfEra := 0
END ClObjects.
