#include "cpu/graph/capture.h"

#include "cpu/graph/graph.h"
#include "cpu/launch/launch.h"

typedef struct Capture {
    uint64_t id, thread_id;
    CUstreamCaptureMode mode;
    Graph *graph;
    bool owns_graph, is_invalidated;
    Pointers streams; // the first is the one on which it began
    // The edge data of a frontier, which is always the default.
    CUgraphEdgeData *edges;
    size_t edge_count;
    Link link;
} Capture;

static Chain captures;

static CUresult invalidate(Capture *capture, CUresult reason) {
    capture->is_invalidated = true;
    return reason;
}

static CUresult check_valid(const Capture *capture) {
    return capture->is_invalidated ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}

static Capture *find_capture(uint64_t id) {
    CHAIN_EACH (Capture, capture, &captures, link)
        if (capture->id == id) return capture;
    return NULL;
}

static void detach(Stream *stream) {
    stream->capture = NULL;
    pointers_free(&stream->frontier);
}

static void end_capture(Capture *capture) {
    for (size_t i = 0; i < capture->streams.count; i++) detach(capture->streams.items[i]);
    // A body goes with its graph, capture or no capture.
    if (graph_exists(capture->graph)) capture->graph->is_being_captured = false;
    if (capture->owns_graph) object_destroy(capture->graph);
    chain_remove(&captures, &capture->link);
    pointers_free(&capture->streams);
    free(capture->edges);
    free(capture);
}

void capture_leave(Stream *stream) {
    Capture *capture = stream->capture;
    if (!capture) return;
    if (capture->streams.items[0] == stream) {
        end_capture(capture);
    } else {
        pointers_remove(&capture->streams, stream);
        detach(stream);
    }
}

CUresult capture_note_result(const Stream *stream, CUresult result) {
    return result && stream->capture ? invalidate(stream->capture, result) : result;
}

static CUresult add_node(Stream *stream, Work *work) {
    Node *node;
    Pointers *frontier = &stream->frontier;
    TRY(graph_add_node(stream->capture->graph, work, (CUgraphNode *)frontier->items,
                       frontier->count, &node));
    if (node->type == CU_GRAPH_NODE_TYPE_KERNEL) {
        node->hints = stream->hints;
        node->is_cooperative = ((const Launch *)work)->is_cooperative;
    }
    frontier->count = 0;
    REQUIRE_MEMORY(pointers_add(frontier, node));
    return CUDA_SUCCESS;
}

CUresult capture_add(Stream *stream, Work *work) {
    Capture *capture = stream->capture;
    if (capture->is_invalidated || !graph_exists(capture->graph)) {
        work_release(work);
        return invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    }
    return capture_note_result(stream, add_node(stream, work));
}

CUresult capture_record_event(Stream *stream, Event *event) {
    TRY(check_valid(stream->capture));
    event->frontier.count = 0;
    REQUIRE_MEMORY(
        pointers_merge(&event->frontier, stream->frontier.items, stream->frontier.count));
    event->capture_id = stream->capture->id;
    return CUDA_SUCCESS;
}

CUresult capture_wait_event(Stream *stream, Event *event) {
    if (stream->capture) TRY(check_valid(stream->capture));
    if (!event->capture_id)
        return event->task ? invalidate(stream->capture, CUDA_ERROR_STREAM_CAPTURE_ISOLATION)
                           : CUDA_SUCCESS;
    Capture *capture = find_capture(event->capture_id);
    REQUIRE(capture);
    TRY(check_valid(capture));
    if (stream_is_legacy(stream)) return invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (stream->capture && stream->capture != capture)
        return invalidate(stream->capture, invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_MERGE));
    if (!stream->capture) REQUIRE_MEMORY(pointers_add(&capture->streams, stream));
    stream->capture = capture;
    REQUIRE_MEMORY(pointers_merge(&stream->frontier, event->frontier.items, event->frontier.count));
    return CUDA_SUCCESS;
}

static Capture *find_in_context(const Context *context, bool only_blocking) {
    CHAIN_EACH (Capture, capture, &captures, link) {
        for (size_t i = 0; i < capture->streams.count; i++) {
            const Stream *stream = capture->streams.items[i];
            if (stream->object.context == context && (!only_blocking || stream_is_blocking(stream)))
                return capture;
        }
    }
    return NULL;
}

static Capture *find_implicit(const Stream *stream) {
    return stream_is_legacy(stream) ? find_in_context(stream->object.context, true) : NULL;
}

CUresult capture_check_implicit(const Stream *stream) {
    Capture *capture = find_implicit(stream);
    return capture ? invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT) : CUDA_SUCCESS;
}

CUresult capture_forbid_on_stream(const Stream *stream) {
    return stream->capture ? invalidate(stream->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED)
                           : capture_check_implicit(stream);
}

CUresult capture_forbid_on_event(const Event *event) {
    if (!event->capture_id) return CUDA_SUCCESS;
    Capture *capture = find_capture(event->capture_id);
    return capture ? invalidate(capture, CUDA_ERROR_CAPTURED_EVENT) : CUDA_ERROR_INVALID_VALUE;
}

CUresult capture_forbid_in_context(const Context *context) {
    Capture *capture = find_in_context(context, false);
    return capture ? invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED) : CUDA_SUCCESS;
}

CUresult capture_forbid_unsafe(void) {
    const HostThread *thread = host_thread();
    CUresult result = CUDA_SUCCESS;
    CHAIN_EACH (Capture, capture, &captures, link) {
        // The laxer of the two modes decides.
        CUstreamCaptureMode mode = MAXIMUM(capture->mode, thread->capture_mode);
        if (mode == CU_STREAM_CAPTURE_MODE_GLOBAL ||
            (mode == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL && capture->thread_id == thread->id))
            result = invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    }
    return result;
}

// With no graph, the capture makes its own.
static CUresult begin_capture(Stream *stream, Graph *graph, const CUgraphNode *dependencies,
                              size_t count, CUstreamCaptureMode mode) {
    REQUIRE((unsigned)mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    REQUIRE_OR(!stream_is_legacy(stream), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    REQUIRE_OR(!stream->capture, CUDA_ERROR_ILLEGAL_STATE);
    TRY(graph_check_dependencies(graph, dependencies, count));
    Capture *capture = malloc(sizeof *capture);
    REQUIRE_MEMORY(capture);
    *capture = (Capture){.id = device_new_id(),
                         .thread_id = host_thread()->id,
                         .mode = mode,
                         .graph = graph ? graph : graph_create(NULL)};
    capture->owns_graph = !graph && capture->graph;
    chain_append(&captures, &capture->link);
    if (!capture->graph || !pointers_add(&capture->streams, stream) ||
        !pointers_merge(&stream->frontier, (void *const *)dependencies, count)) {
        end_capture(capture);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    capture->graph->is_being_captured = true;
    stream->capture = capture;
    return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode) {
    ENTER_STREAM(stream);
    return begin_capture(stream, NULL, NULL, 0, mode);
}

CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph,
                                     const CUgraphNode *dependencies, const CUgraphEdgeData *edges,
                                     size_t count, CUstreamCaptureMode mode) {
    (void)edges;
    ENTER_STREAM(stream);
    REQUIRE(graph_exists(graph));
    return begin_capture(stream, graph, dependencies, count, mode);
}

// Whatever the other streams did last must lead back to the first.
static bool is_joined(const Capture *capture) {
    const Stream *origin = capture->streams.items[0];
    for (size_t i = 1; i < capture->streams.count; i++) {
        const Pointers *frontier = &((Stream *)capture->streams.items[i])->frontier;
        for (size_t j = 0; j < frontier->count; j++) {
            Node *node = frontier->items[j];
            if (node_exists(node) && !node->successors.count &&
                !pointers_have(&origin->frontier, node))
                return false;
        }
    }
    return true;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    ENTER_STREAM(stream);
    GIVE(graph, NULL);
    Capture *capture = stream->capture;
    REQUIRE_OR(capture, CUDA_ERROR_ILLEGAL_STATE);
    if (capture->streams.items[0] != stream)
        return invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);
    CUresult result = check_valid(capture);
    if (capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED && capture->thread_id != host_thread()->id)
        result = CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD;
    if (!result && !is_joined(capture)) result = CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
    if (!result && graph) {
        *graph = capture->graph;
        capture->owns_graph = false;
    }
    end_capture(capture);
    return result;
}

CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **dependencies,
                                   const CUgraphEdgeData **edges, size_t *count) {
    ENTER_STREAM(stream);
    REQUIRE(status);
    REQUIRE_OR(!find_implicit(stream), CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    Capture *capture = stream->capture;
    *status = !capture                  ? CU_STREAM_CAPTURE_STATUS_NONE
              : capture->is_invalidated ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                        : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    if (*status != CU_STREAM_CAPTURE_STATUS_ACTIVE) return CUDA_SUCCESS;
    if (edges && capture->edge_count < stream->frontier.count) {
        free(capture->edges);
        capture->edge_count = 0;
        REQUIRE_MEMORY(capture->edges = calloc(stream->frontier.count, sizeof *capture->edges));
        capture->edge_count = stream->frontier.count;
    }
    GIVE(id, capture->id);
    GIVE(graph, capture->graph);
    GIVE(dependencies, (const CUgraphNode *)stream->frontier.items);
    GIVE(edges, capture->edges);
    GIVE(count, stream->frontier.count);
    return CUDA_SUCCESS;
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **dependencies,
                                   size_t *count) {
    return cuStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, NULL, count);
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
    return cuStreamGetCaptureInfo_v2(stream, status, NULL, NULL, NULL, NULL);
}

CUresult cuStreamUpdateCaptureDependencies_v2(CUstream stream, CUgraphNode *dependencies,
                                              const CUgraphEdgeData *edges, size_t count,
                                              unsigned flags) {
    (void)edges;
    ENTER_STREAM(stream);
    REQUIRE(flags <= CU_STREAM_SET_CAPTURE_DEPENDENCIES);
    REQUIRE_OR(stream->capture, CUDA_ERROR_ILLEGAL_STATE);
    TRY(check_valid(stream->capture));
    TRY(graph_check_dependencies(stream->capture->graph, dependencies, count));
    // The program may pass the frontier itself, as cuStreamGetCaptureInfo gave it.
    Pointers updated = {0};
    size_t kept = flags == CU_STREAM_SET_CAPTURE_DEPENDENCIES ? 0 : stream->frontier.count;
    REQUIRE_MEMORY(pointers_reserve(&updated, kept + count));
    pointers_merge(&updated, stream->frontier.items, kept);
    pointers_merge(&updated, (void **)dependencies, count);
    pointers_free(&stream->frontier);
    stream->frontier = updated;
    return CUDA_SUCCESS;
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *dependencies, size_t count,
                                           unsigned flags) {
    return cuStreamUpdateCaptureDependencies_v2(stream, dependencies, NULL, count, flags);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
    ENTER();
    REQUIRE(mode && (unsigned)*mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    CUstreamCaptureMode before = host_thread()->capture_mode;
    host_thread()->capture_mode = *mode;
    *mode = before;
    return CUDA_SUCCESS;
}
