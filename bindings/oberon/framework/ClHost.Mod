(* All that the framework needs of Vishap Oberon and its system: addresses, the garbage collector,
   files and the end of the program. Another compiler needs its own version of this module and of
   the generated binding, and no other change. *)
MODULE ClHost;
IMPORT SYSTEM, Heap, Modules, Out, Platform, CL := OpenCL, T := ClTexts;

CONST LargestFile = 256 * 1024 * 1024;

TYPE
  (* A parameter "VAR ARRAY OF Byte" takes any variable, and knows its size. *)
  Byte* = SYSTEM.BYTE;

  Collectable* = POINTER TO CollectableDesc;
  CollectableDesc* = RECORD END;

PROCEDURE -includeSignals "#include <signal.h>";
PROCEDURE -includeLibrary "#include <stdlib.h>";
PROCEDURE -includeStrings "#include <string.h>";

PROCEDURE -size(VAR x: ARRAY OF Byte): CL.Size "x__len";
PROCEDURE -describe(error: Platform.ErrorCode; VAR text: ARRAY OF CHAR)
  "__COPY(strerror(error), text, text__len)";
PROCEDURE -resolve(VAR path, real: ARRAY OF CHAR): BOOLEAN
  "(realpath((char*)path, (char*)real) != 0)";
PROCEDURE -inFaultHandler(): BOOLEAN
  "({ sigset_t set; sigprocmask(SIG_BLOCK, 0, &set); sigismember(&set, SIGSEGV); })";

PROCEDURE Address*(VAR variable: ARRAY OF Byte): CL.Address;
BEGIN RETURN SYSTEM.ADR(variable)
END Address;

(* In bytes. Unlike LEN, this is right from 2 GiB on too. *)
PROCEDURE Size*(VAR variable: ARRAY OF Byte): CL.Size;
BEGIN RETURN size(variable)
END Size;

(* After Track, this is called when the object is collected, or else when the program ends. *)
PROCEDURE (object: Collectable) Finalize*;
END Finalize;

PROCEDURE Finalize(pointer: SYSTEM.PTR);
  VAR object: Collectable;
BEGIN
  (* The runtime finalizes after a bad access too. If a kernel made it, then waiting for that
     kernel would never end. *)
  IF ~inFaultHandler() THEN object := SYSTEM.VAL(Collectable, pointer); object.Finalize END
END Finalize;

PROCEDURE Track*(object: Collectable);
BEGIN Heap.RegisterFinalizer(object, Finalize)
END Track;

PROCEDURE Collect*;
BEGIN Heap.GC(TRUE)
END Collect;

PROCEDURE HeapInUse*(): CL.Size;
BEGIN RETURN Heap.allocated
END HeapInUse;

(* Writes to standard error, after what the program has written to Out. *)
PROCEDURE Complain*(text: T.Text);
  VAR ignored: Platform.ErrorCode;
BEGIN
  Out.Flush;
  ignored := Platform.Write(Platform.StdErr, SYSTEM.ADR(text^), T.Length(text^))
END Complain;

(* Finalizes every object, and ends the program with status 1. *)
PROCEDURE Halt*;
BEGIN Heap.FINALL; Platform.Exit(1)
END Halt;

(* The real path of a file in the working directory, or else in the program's own folder.
   If it is in neither, the path stays as it is. *)
PROCEDURE Locate*(path: T.Text): T.Text;
  VAR real, beside: T.Text;
BEGIN
  NEW(real, Platform.MaxPathLength() + 1);
  beside := T.Fill2("%/%", T.Of(Modules.BinaryDir), path);
  IF resolve(path^, real^) OR (path[0] # "/") & resolve(beside^, real^) THEN RETURN real END;
  RETURN path
END Locate;

(* The file's bytes and a closing 0X, or NIL with the cause. *)
PROCEDURE ReadFile*(path: T.Text; VAR cause: T.Text): T.Text;
  VAR file: Platform.FileHandle; error, ignored: Platform.ErrorCode; text, full: T.Text;
    length, count: LONGINT; words: ARRAY 256 OF CHAR;
BEGIN
  NEW(text, 4096); length := 0;
  error := Platform.OldRO(path^, file);
  IF error = 0 THEN
    REPEAT
      IF length = LEN(text^) THEN
        full := text; NEW(text, 2 * length);
        SYSTEM.MOVE(SYSTEM.ADR(full^), SYSTEM.ADR(text^), length)
      END;
      error := Platform.Read(file, SYSTEM.ADR(text^) + length, LEN(text^) - length, count);
      INC(length, count)
    UNTIL (count = 0) OR (length >= LargestFile);
    ignored := Platform.Close(file)
  END;
  IF error # 0 THEN describe(error, words); cause := T.Of(words); RETURN NIL END;
  IF length >= LargestFile THEN cause := T.Of("It has 256 MiB or more"); RETURN NIL END;
  RETURN T.Part(text^, 0, length)
END ReadFile;

END ClHost.
