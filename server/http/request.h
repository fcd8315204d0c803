// Reads the body and the query of a program, a call or a workspace's piece.
#ifndef ARRAYD_SERVER_HTTP_REQUEST_H
#define ARRAYD_SERVER_HTTP_REQUEST_H

#include "format/reader.h"
#include "service/eval.h"
#include "service/piece.h"

enum { REQUEST_MAX_JSON_ELEMENTS = 1000000 };

// Starts as {0}, with eval.function set for a call and piece.workspace for a piece. It borrows the
// text that it is read from.
typedef struct RestRequest {
    EvalRequest eval;
    Format format;         // of the reply
    Condition *conditions; // those of its terms
    unsigned given;        // a bit for each field
    Span args, kwargs;     // read last, since they share the operands
    PieceRequest piece;
    bool has_number; // of the piece
} RestRequest;

// A JSON object, or the bare program.
bool request_read_program(Context *context, Span body, bool is_json, RestRequest *request);
bool request_read_call(Context *context, Span body, RestRequest *request);
bool request_read_piece(Context *context, Span body, RestRequest *request);

// A scalar field from the query.
bool request_read_parameter(Context *context, Span name, Span value, RestRequest *request);

// Says whose version an if_version that is a lone number is.
bool request_name_version(RestRequest *request, Span name, Error *error);

// Call it after the others.
bool request_complete(Context *context, RestRequest *request);

#endif
