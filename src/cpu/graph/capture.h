// Stream capture: work given to a capturing stream becomes a graph's node instead of a task.
//
// A call that breaks the rules of capture fails, and invalidates the captures that it offends.
#ifndef HEDDLE_CPU_GRAPH_CAPTURE_H
#define HEDDLE_CPU_GRAPH_CAPTURE_H

#include "cpu/stream/event.h"

// Takes over the caller's reference to the work, which may be NULL for lack of memory.
CUresult capture_add(Stream *stream, Work *work);
CUresult capture_record_event(Stream *stream, Event *event);
CUresult capture_wait_event(Stream *stream, Event *event);
// Returns `result`, and invalidates the stream's capture if that is a failure.
CUresult capture_note_result(const Stream *stream, CUresult result);
// For a stream that is being destroyed.
void capture_leave(Stream *stream);

// The legacy stream may not be used while a blocking stream of its context is capturing.
CUresult capture_check_implicit(const Stream *stream);
// For calls that cannot be captured.
CUresult capture_forbid_on_stream(const Stream *stream);
CUresult capture_forbid_on_event(const Event *event);
CUresult capture_forbid_in_context(const Context *context);
// For calls that a capture would silently miss, such as allocation; the capture modes decide.
CUresult capture_forbid_unsafe(void);

#endif
