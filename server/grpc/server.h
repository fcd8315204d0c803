// The gRPC listener, on gRPC core's C API.
#ifndef ARRAYD_SERVER_GRPC_SERVER_H
#define ARRAYD_SERVER_GRPC_SERVER_H

#include "server/transport.h"
#include "service/service.h"

typedef struct GrpcServer GrpcServer;

// Both arguments are borrowed.
GrpcServer *rpc_server_start(Service *service, const TransportOptions *options, Error *error);

// Ends the calls whose request has not come in time. Call it several times a second.
void rpc_server_keep_house(GrpcServer *server);

// Cancels the calls under way, and waits for them.
void rpc_server_stop(GrpcServer *server);

#endif
