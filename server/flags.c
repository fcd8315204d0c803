#include "server/flags.h"

#define AT(member) offsetof(Options, member)
#define HEADING(text)                                                                              \
    { "", .help = text }

const Flag flags[] = {
    HEADING("Listening"),
    {"http", "HOST:PORT", "127.0.0.1:7470", FLAG_TEXT, AT(transport.http_address),
     "where to serve REST, or off; port 0 picks one, and the log names it",
     "port host listen bind address addr rest http-port"},
    {"grpc", "HOST:PORT", "127.0.0.1:7471", FLAG_TEXT, AT(transport.grpc_address),
     "the same for gRPC", "grpc-port"},
    {"socket", "PATH", "auto", FLAG_TEXT, AT(transport.socket),
     "a Unix socket that serves REST without TLS, or off; auto has no file, and is there if --http "
     "is and --tls-cert is not",
     "unix unix-socket uds"},

    HEADING("Access"),
    {"tokens", "FILE", NULL, FLAG_TEXT, AT(service.tokens),
     "lines of TOKEN NAMESPACE ROLE [QUOTA]; the roles are monitor, read, write and admin. SIGHUP "
     "reloads "
     "it",
     "auth token-file tokens-file api-key quota"},
    {"insecure", NULL, NULL, FLAG_SWITCH, AT(transport.is_insecure),
     "lets a listener beyond loopback do without tokens", "no-auth allow-anonymous allow-insecure"},
    {"tls-cert", "FILE", NULL, FLAG_TEXT, AT(tls_certificate),
     "a PEM certificate, followed by its chain; both transports then speak only TLS", "ssl-cert"},
    {"tls-key", "FILE", NULL, FLAG_TEXT, AT(tls_key), "its PEM key, unencrypted", "ssl-key"},
    {"allow-origin", "LIST", NULL, FLAG_TEXT, AT(transport.allowed_origins),
     "web pages that may call (CORS), such as https://app.example.org, or *",
     "cors cors-origin cors-origins"},
    {"allow-host", "LIST", NULL, FLAG_TEXT, AT(transport.allowed_hosts),
     "host names by which clients without tokens may reach this server, or *"},

    HEADING("Devices"),
    {"device", "LIST", "auto", FLAG_TEXT, AT(service.scheduler.devices),
     "such as cuda, cuda:0,cuda:2 or cpu; auto is every GPU, or the CPU if there is none",
     "gpu gpus cpu"},
    {"memory-limit", "SIZE", NULL, FLAG_SIZE, AT(service.scheduler.memory_limit),
     "for each device, such as 512MiB; unless given, 90% of it, less for a CPU what requests and "
     "spills may take",
     "max-memory"},
    {"cpu-threads", "N", "0", FLAG_COUNT, AT(service.scheduler.cpu_threads),
     "threads of each CPU device; 0 shares all cores between them"},
    {"cuda-path", "DIR", NULL, FLAG_TEXT, AT(service.scheduler.cuda.path),
     "where to look first for NVIDIA's libraries"},
    {"cuda-arch", "ARCH", NULL, FLAG_TEXT, AT(service.scheduler.cuda.architecture),
     "a target such as compute_52 in place of the GPU's own"},
    {"cuda-allocator", "KIND", "auto", FLAG_TEXT, AT(service.scheduler.cuda.allocator),
     "auto is the driver's memory pool where the GPU has one; caching is arrayd's own everywhere"},
    {"cuda-tape", "WHEN", "auto", FLAG_TEXT, AT(service.scheduler.cuda.tape),
     "auto runs small kernels without compiling them; off compiles every kernel"},
    {"cache-dir", "DIR", NULL, FLAG_TEXT, AT(service.scheduler.cuda.cache_dir),
     "where to keep compiled kernels, or off; arrayd in the XDG cache unless given"},
    {"cache-limit", "SIZE", "256MiB", FLAG_SIZE, AT(service.scheduler.cuda.cache_limit),
     "the most that those may take"},

    HEADING("Stored arrays"),
    {"data-dir", "DIR", NULL, FLAG_TEXT, AT(service.depot.data_dir),
     "where to keep the arrays that are stored with persist", "persist storage"},
    {"spill-limit", "SIZE", NULL, FLAG_ANY_SIZE, AT(service.depot.spill_limit),
     "host memory for the idle arrays of full devices; unless given, 25% of it and for GPUs alone"},
    {"handle-ttl-s", "N", "86400", FLAG_TIME, AT(service.depot.handle_ttl_s),
     "the lease of an array that has no name and was given none; 0 is for ever",
     "lease default-ttl default-ttl-s ttl-s"},
    {"max-arrays", "N", "10000000", FLAG_COUNT, AT(service.depot.max_arrays),
     "in each namespace; 0 is no limit"},

    HEADING("Limits"),
    {"host-memory-limit", "SIZE", NULL, FLAG_SIZE, AT(service.host_memory_limit),
     "host memory for all requests together, shared fairly between namespaces; unless given, 25% "
     "of it, or 12.5% with a CPU device",
     "host-memory max-host-memory"},
    {"timeout-ms", "N", "600000", FLAG_TIME, AT(service.timeout_ms),
     "the deadline of a program that gives none; 0 is none", "deadline"},
    {"queue-depth", "N", "256", FLAG_COUNT, AT(service.scheduler.queue_depth),
     "requests of each namespace that may wait for each device"},
    {"max-jobs", "N", "64", FLAG_COUNT, AT(service.max_jobs),
     "async programs that each namespace may have running"},
    {"max-connections", "N", "1024", FLAG_COUNT, AT(transport.max_connections),
     "open HTTP connections, and gRPC calls under way"},
    {"max-body", "SIZE", "64MiB", FLAG_SIZE, AT(transport.max_body),
     "the body or message of a program with its inputs; uploads are bounded by memory alone"},
    {"idle-timeout-s", "N", "300", FLAG_POSITIVE, AT(transport.idle_seconds),
     "after which an idle connection, or a request that has not arrived, is closed"},
    {"drain-s", "N", "20", FLAG_COUNT, AT(drain_seconds),
     "how long running requests may go on after SIGTERM", "grace-period shutdown-timeout"},

    HEADING("The log"),
    {"log-format", "text|json", "text", FLAG_CHOICE, AT(log_format),
     "of the lines on standard error", "log-json"},
    {"log-level", "debug|info|warning|error", "info", FLAG_CHOICE, AT(log_level),
     "info has the requests that fail, and debug all of them", "verbose debug quiet"},
};

const size_t flag_count = COUNT_OF(flags);
