(* Strings of any length, for names, messages, source and build logs. *)
MODULE ClTexts;
IMPORT CL := OpenCL;

TYPE Text* = POINTER TO ARRAY OF CHAR; (* Always holds a closing 0X *)

PROCEDURE Length*(VAR string: ARRAY OF CHAR): LONGINT;
  VAR length: LONGINT;
BEGIN
  length := 0;
  WHILE (length < LEN(string)) & (string[length] # 0X) DO INC(length) END;
  RETURN length
END Length;

(* The characters from first up to, but without, end. *)
PROCEDURE Part*(VAR string: ARRAY OF CHAR; first, end: LONGINT): Text;
  VAR text: Text; i: LONGINT;
BEGIN
  NEW(text, end - first + 1);
  FOR i := first TO end - 1 DO text[i - first] := string[i] END;
  text[end - first] := 0X;
  RETURN text
END Part;

PROCEDURE Of*(string: ARRAY OF CHAR): Text;
BEGIN RETURN Part(string, 0, Length(string))
END Of;

(* The digits of a number. *)
PROCEDURE Int*(value: CL.Long): Text;
  VAR digits: ARRAY 20 OF CHAR; first: LONGINT; rest: CL.Long;
BEGIN
  IF value < -MAX(CL.Long) THEN RETURN Of("-9223372036854775808") END; (* It has no negation *)
  first := LEN(digits); rest := ABS(value);
  REPEAT
    DEC(first); digits[first] := CHR(ORD("0") + rest MOD 10); rest := rest DIV 10
  UNTIL rest = 0;
  IF value < 0 THEN DEC(first); digits[first] := "-" END;
  RETURN Part(digits, first, LEN(digits))
END Int;

PROCEDURE Join*(head, tail: Text): Text;
  VAR text: Text; start, i: LONGINT;
BEGIN
  start := Length(head^);
  NEW(text, start + Length(tail^) + 1);
  COPY(head^, text^);
  FOR i := start TO LEN(text^) - 1 DO text[i] := tail[i - start] END;
  RETURN text
END Join;

(* Puts a, b and c in the places of the template's first, second and third "%". *)
PROCEDURE Fill3*(template: ARRAY OF CHAR; a, b, c: Text): Text;
  VAR text: Text; start, i: LONGINT;
BEGIN
  text := Of(""); start := 0;
  FOR i := 0 TO Length(template) - 1 DO
    IF template[i] = "%" THEN
      text := Join(Join(text, Part(template, start, i)), a);
      a := b; b := c; start := i + 1
    END
  END;
  RETURN Join(text, Part(template, start, Length(template)))
END Fill3;

PROCEDURE Fill2*(template: ARRAY OF CHAR; a, b: Text): Text;
BEGIN RETURN Fill3(template, a, b, NIL)
END Fill2;

PROCEDURE Fill*(template: ARRAY OF CHAR; a: Text): Text;
BEGIN RETURN Fill3(template, a, NIL, NIL)
END Fill;

PROCEDURE Lower(letter: CHAR): CHAR;
BEGIN
  IF (letter < "A") OR (letter > "Z") THEN RETURN letter END;
  RETURN CHR(ORD(letter) - ORD("A") + ORD("a"))
END Lower;

(* Case does not matter. *)
PROCEDURE Contains*(text: Text; part: ARRAY OF CHAR): BOOLEAN;
  VAR start, length, i: LONGINT;
BEGIN
  length := Length(part);
  FOR start := 0 TO Length(text^) - length DO
    i := 0;
    WHILE (i < length) & (Lower(text[start + i]) = Lower(part[i])) DO INC(i) END;
    IF i = length THEN RETURN TRUE END
  END;
  RETURN FALSE
END Contains;

END ClTexts.
