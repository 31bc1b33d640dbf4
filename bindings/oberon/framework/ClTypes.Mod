(* The types of OpenCL C, as far as their names tell. *)
MODULE ClTypes;
IMPORT CL := OpenCL, T := ClTexts;

CONST Integer* = 0; Real* = 1; Other* = 2; (* Other is a struct, an image or a typedef's name *)

TYPE
  Type* = RECORD
    name-: T.Text;
    class-: INTEGER;
    unsigned-: BOOLEAN;
    scalarSize-, size-: INTEGER (* In bytes. They differ for a vector, and are 1 for Other *)
  END;

(* The room that a vector with that suffix takes, in scalars, or 0 if there is no such vector. *)
PROCEDURE Lanes(suffix: T.Text): INTEGER;
BEGIN
  IF suffix^ = "" THEN RETURN 1
  ELSIF suffix^ = "2" THEN RETURN 2
  ELSIF (suffix^ = "3") OR (suffix^ = "4") THEN RETURN 4
  ELSIF suffix^ = "8" THEN RETURN 8
  ELSIF suffix^ = "16" THEN RETURN 16
  ELSE RETURN 0
  END
END Lanes;

(* A pointer's name gives the type that it points to. *)
PROCEDURE Parse*(name: ARRAY OF CHAR; VAR type: Type);
  VAR end, digits: LONGINT; scalar: T.Text; lanes: INTEGER;

  PROCEDURE Try(candidate: ARRAY OF CHAR; class, size: INTEGER);
  BEGIN
    IF (scalar^ = candidate) & (lanes > 0) THEN
      type.class := class; type.unsigned := candidate[0] = "u";
      type.scalarSize := size; type.size := size * lanes
    END
  END Try;

BEGIN
  end := T.Length(name);
  IF (end > 0) & (name[end - 1] = "*") THEN DEC(end) END;
  digits := end;
  WHILE (digits > 0) & (name[digits - 1] >= "0") & (name[digits - 1] <= "9") DO DEC(digits) END;
  scalar := T.Part(name, 0, digits); lanes := Lanes(T.Part(name, digits, end));
  type.name := T.Part(name, 0, end);
  type.class := Other; type.unsigned := FALSE; type.scalarSize := 1; type.size := 1;
  Try("char", Integer, 1); Try("short", Integer, 2); Try("int", Integer, 4);
  Try("uchar", Integer, 1); Try("ushort", Integer, 2); Try("uint", Integer, 4);
  Try("long", Integer, 8); Try("ulong", Integer, 8);
  Try("half", Real, 2); Try("float", Real, 4); Try("double", Real, 8)
END Parse;

(* The name of the signed integer of that many bytes. *)
PROCEDURE IntegerName*(size: LONGINT): T.Text;
BEGIN
  CASE size OF
    1: RETURN T.Of("char")
  | 2: RETURN T.Of("short")
  | 4: RETURN T.Of("int")
  ELSE RETURN T.Of("long")
  END
END IntegerName;

PROCEDURE (VAR type: Type) IsScalar*(class: INTEGER): BOOLEAN;
BEGIN RETURN (type.class = class) & (type.size = type.scalarSize)
END IsScalar;

(* Whether a scalar integer type has that value. *)
PROCEDURE (VAR type: Type) Holds*(value: CL.Long): BOOLEAN;
  VAR half: CL.Long;
BEGIN
  IF type.unsigned & (value < 0) THEN RETURN FALSE END;
  IF type.size = SIZE(CL.Long) THEN RETURN TRUE END;
  half := 1; half := ASH(half, 8 * type.size - 1);
  IF type.unsigned THEN RETURN value < 2 * half END;
  RETURN (value >= -half) & (value < half)
END Holds;

(* Whether a pointer to this type may point to such elements. Oberon has neither vectors nor
   unsigned integers, so only the scalars' class and size count. *)
PROCEDURE (VAR type: Type) Admits*(element: Type): BOOLEAN;
BEGIN
  RETURN (type.class = Other)
    OR (type.class = element.class) & (type.scalarSize = element.scalarSize)
END Admits;

END ClTypes.
