(* Events, which tell when a launch has ended, how long it took, and whether it failed. *)
MODULE ClEvents;
IMPORT CL := OpenCL, E := ClErrors, Host := ClHost, ClObjects, T := ClTexts;

TYPE
  Event* = POINTER TO EventDesc;
  EventDesc* = RECORD (ClObjects.ObjectDesc)
    kernel: T.Text
  END;

  Launch = POINTER TO LaunchDesc;
  LaunchDesc = RECORD handle: CL.Address; kernel: T.Text; next: Launch END;

  (* The launches of one in-order queue whose end has not been seen. A launch can fail long after
     its call, and OpenCL need not tell those who never look at its event. *)
  Backlog* = RECORD first, last: Launch END;

(* CL.Complete, a positive status before that, or the code of a failure, which it reports. *)
PROCEDURE Status(handle: CL.Address; kernel: T.Text; call: ARRAY OF CHAR): CL.Int;
  VAR status, code: CL.Int;
BEGIN
  code := CL.GetEventInfo(handle, CL.EventCommandExecutionStatus, SIZE(CL.Int),
    Host.Address(status), 0);
  IF ~E.Passed(code, "clGetEventInfo", call) THEN RETURN code END;
  IF status < 0 THEN E.Fail(status, call, T.Fill("Kernel '%' failed while it ran.", kernel)) END;
  RETURN status
END Status;

PROCEDURE Completes(event: Event; call: ARRAY OF CHAR): BOOLEAN;
  VAR handle: CL.Address; code: CL.Int;
BEGIN
  IF ~ClObjects.Usable(event, "event", CL.InvalidEvent, call) THEN RETURN FALSE END;
  handle := event.handle;
  code := CL.WaitForEvents(1, Host.Address(handle));
  RETURN (Status(handle, event.kernel, call) >= 0) & E.Passed(code, "clWaitForEvents", call)
END Completes;

PROCEDURE (event: Event) Wait*;
  VAR completed: BOOLEAN;
BEGIN completed := Completes(event, "Event.Wait")
END Wait;

(* Does not wait. It is TRUE after a failure too, so that a loop over it ends. *)
PROCEDURE (event: Event) Done*(): BOOLEAN;
  CONST Call = "Event.Done";
BEGIN
  RETURN ~ClObjects.Usable(event, "event", CL.InvalidEvent, Call)
    OR (Status(event.handle, event.kernel, Call) <= CL.Complete)
END Done;

(* Waits, and gives the time for which the launch ran on its device. *)
PROCEDURE (event: Event) Seconds*(): LONGREAL;
  CONST Call = "Event.Seconds";
  VAR start, end: CL.Long; nanoseconds: LONGREAL;

  PROCEDURE Got(moment: CL.Int; VAR time: CL.Long): BOOLEAN;
  BEGIN
    RETURN E.Passed(
      CL.GetEventProfilingInfo(event.handle, moment, SIZE(CL.Long), Host.Address(time), 0),
      "clGetEventProfilingInfo", Call)
  END Got;

BEGIN
  nanoseconds := 0;
  IF Completes(event, Call) & Got(CL.ProfilingCommandStart, start)
    & Got(CL.ProfilingCommandEnd, end)
  THEN nanoseconds := end - start
  END;
  RETURN nanoseconds / 1.0D9
END Seconds;

(* The rest is for the framework, and for modules that extend it. *)

(* Forgets the launches that have ended, and reports those that failed. *)
PROCEDURE (VAR backlog: Backlog) Settle*(call: ARRAY OF CHAR);
  VAR launch: Launch;
BEGIN
  WHILE backlog.first # NIL DO
    (* It leaves the list first, since halting at its failure settles the list again. *)
    launch := backlog.first; backlog.first := launch.next;
    IF Status(launch.handle, launch.kernel, call) > CL.Complete THEN
      backlog.first := launch; RETURN
    END;
    E.Check(CL.ReleaseEvent(launch.handle), "clReleaseEvent", call)
  END
END Settle;

(* Takes over the handle of that kernel's launch, and gives the program an event for it. *)
PROCEDURE (VAR backlog: Backlog) Add*(handle: CL.Address; kernel: T.Text;
  call: ARRAY OF CHAR): Event;
  VAR launch: Launch; event: Event;
BEGIN
  NEW(launch); launch.handle := handle; launch.kernel := kernel;
  IF backlog.first = NIL THEN backlog.first := launch ELSE backlog.last.next := launch END;
  backlog.last := launch;
  NEW(event); event.kernel := kernel;
  IF E.Passed(CL.RetainEvent(handle), "clRetainEvent", call) THEN
    ClObjects.Adopt(event, handle, CL.ReleaseEvent, 0)
  END;
  RETURN event
END Add;

END ClEvents.
