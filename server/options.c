#include "server/options.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

typedef enum { FLAG_TEXT, FLAG_COUNT, FLAG_MILLISECONDS, FLAG_SIZE } FlagType;

typedef struct {
    const char *name, *placeholder, *fallback;
    FlagType type;
    size_t offset;
    const char *help;
} Flag;

#define AT(member) offsetof(Options, member)
static const Flag flags[] = {
    {"http", "HOST:PORT", "127.0.0.1:7470", FLAG_TEXT, AT(transport.http_address),
     "where to serve REST, or off; port 0 picks one, and the log names it"},
    {"grpc", "HOST:PORT", "127.0.0.1:7471", FLAG_TEXT, AT(transport.grpc_address),
     "the same for gRPC"},
    {"device", "LIST", "auto", FLAG_TEXT, AT(service.scheduler.devices),
     "such as cuda, cuda:0,cuda:2 or cpu; auto is every GPU, or the CPU if there is none"},
    {"memory-limit", "SIZE", NULL, FLAG_SIZE, AT(service.scheduler.memory_limit),
     "for each device, such as 512MiB; 90% of it unless given"},
    {"cuda-path", "DIR", NULL, FLAG_TEXT, AT(service.scheduler.cuda.path),
     "where to look first for NVIDIA's libraries"},
    {"cuda-arch", "ARCH", NULL, FLAG_TEXT, AT(service.scheduler.cuda.architecture),
     "a target such as compute_52 in place of the GPU's own"},
    {"cuda-allocator", "KIND", "auto", FLAG_TEXT, AT(service.scheduler.cuda.allocator),
     "auto is the driver's memory pool where the GPU has one; caching is arrayd's own everywhere"},
    {"cache-dir", "DIR", NULL, FLAG_TEXT, AT(service.scheduler.cuda.cache_dir),
     "where to keep compiled kernels, or off; arrayd in the XDG cache unless given"},
    {"cache-limit", "SIZE", "256MiB", FLAG_SIZE, AT(service.scheduler.cuda.cache_limit),
     "the most that those may take"},
    {"cpu-threads", "N", "0", FLAG_COUNT, AT(service.scheduler.cpu_threads),
     "threads of each CPU device; 0 shares all cores between them"},
    {"timeout-ms", "N", "600000", FLAG_MILLISECONDS, AT(service.timeout_ms),
     "the deadline of a program that gives none; 0 is none"},
    {"queue-depth", "N", "256", FLAG_COUNT, AT(service.scheduler.queue_depth),
     "requests that may wait for each device"},
    {"max-connections", "N", "1024", FLAG_COUNT, AT(transport.max_connections),
     "open HTTP connections, and gRPC calls under way"},
    {"max-body", "SIZE", "64MiB", FLAG_SIZE, AT(transport.max_body),
     "the body or message of a program with its inputs; uploads are bounded by memory alone"},
    {"allow-host", "LIST", NULL, FLAG_TEXT, AT(transport.allowed_hosts),
     "host names by which clients may reach this server, or *"},
};

static bool parse_size(const char *text, size_t *bytes) {
    static const char prefixes[] = "KMGT";
    char *unit;
    double size = strtod(text, &unit);
    unit += *unit == ' ';
    const char *prefix = *unit ? strchr(prefixes, toupper(*unit)) : NULL;
    const bool decimal = prefix && strcasecmp(unit + 1, "B") == 0;
    if (prefix ? !decimal && unit[1] && strcasecmp(unit + 1, "iB") != 0 &&
                     strcasecmp(unit + 1, "i") != 0
               : *unit && strcasecmp(unit, "B") != 0)
        return false;
    for (const char *step = prefixes; prefix && step <= prefix; step++)
        size *= decimal ? 1000 : 1024;
    if (!isdigit(text[0]) || !(size >= 1 && size < 0x1p62))
        return false;
    *bytes = (size_t)size;
    return true;
}

static bool set_flag(Options *options, const Flag *flag, const char *text, Error *error) {
    void *member = (char *)options + flag->offset;
    Integer number;
    if (flag->type == FLAG_TEXT) {
        *(const char **)member = text;
        return true;
    }
    if (flag->type == FLAG_SIZE)
        return parse_size(text, member) ||
               FAIL(error, ERROR_VALUE, "--%s: '%s' is not a size such as 512MiB", flag->name,
                    text);
    if (!integer_parse(span_of(text), &number) || number < 0 || number > INT32_MAX / 2)
        return FAIL(error, ERROR_VALUE, "--%s: '%s' is not a whole number from 0 to %d", flag->name,
                    text, INT32_MAX / 2);
    if (flag->type == FLAG_COUNT)
        *(int *)member = (int)number;
    else
        *(int64_t *)member = (int64_t)number;
    return true;
}

static bool set_from_environment(Options *options, const Flag *flag, Error *error) {
    char variable[64];
    snprintf(variable, sizeof variable, "ARRAYD_%s", flag->name);
    for (char *c = variable; *c; c++)
        *c = (char)(*c == '-' ? '_' : toupper(*c));
    const char *text = getenv(variable);
    text = text && text[0] ? text : flag->fallback;
    return !text || set_flag(options, flag, text, error);
}

// Returns the number of arguments that it took, or 0.
static int take_flag(Options *options, char **arguments, Error *error) {
    const char *name = arguments[0] + 2, *equals = strchr(name, '=');
    Suggestion nearest = {.wanted = {name, equals ? (size_t)(equals - name) : strlen(name)}};
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        suggestion_offer(&nearest, span_of(flag->name));
        if (!span_is(nearest.wanted, flag->name))
            continue;
        if (!equals && !arguments[1])
            return FAIL(error, ERROR_VALUE, "--%s needs a value: %s", flag->name,
                        flag->placeholder);
        return set_flag(options, flag, equals ? equals + 1 : arguments[1], error) ? 2 - !!equals
                                                                                  : 0;
    }
    return FAIL(error, ERROR_VALUE, "there is no flag --%.*s%s", SPAN_PRINT(nearest.wanted),
                nearest.text);
}

bool options_parse(int count, char **arguments, Options *options, Error *error) {
    *options = (Options){COMMAND_SERVE};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (!set_from_environment(options, &flags[i], error))
            return false;
    bool has_command = false;
    for (int i = 1, taken; i < count; i += taken) {
        const Span word = span_of(arguments[i]);
        taken = 1;
        if (span_among(word, "--help -h --version")) {
            options->command = span_is(word, "--version") ? COMMAND_VERSION : COMMAND_HELP;
            return true;
        }
        if (span_is(word, "--json")) {
            options->as_json = true;
        } else if (span_starts_with(word, "--")) {
            if (!(taken = take_flag(options, arguments + i, error)))
                return false;
        } else if (!has_command && span_among(word, "serve eval doctor")) {
            options->command = span_is(word, "eval")     ? COMMAND_EVAL
                               : span_is(word, "doctor") ? COMMAND_DOCTOR
                                                         : COMMAND_SERVE;
            has_command = true;
        } else if (options->command == COMMAND_EVAL && !options->program) {
            options->program = arguments[i];
        } else {
            return FAIL(error, ERROR_VALUE, "unexpected argument '%s'; see arrayd --help",
                        arguments[i]);
        }
    }
    if (options->as_json && options->command != COMMAND_DOCTOR)
        return FAIL(error, ERROR_VALUE, "--json goes with arrayd doctor");
    return options->command != COMMAND_EVAL || options->program ||
           FAIL(error, ERROR_VALUE, "eval needs a program, such as 'sum([1, 2, 3])'");
}

void options_print_help(FILE *file) {
    fputs(
        "arrayd keeps arrays on GPUs and runs NumPy programs on them.\n\n"
        "  arrayd [serve] [flags]        serves REST and gRPC\n"
        "  arrayd eval PROGRAM [flags]   runs one program and prints the reply; - reads it from\n"
        "                                standard input\n"
        "  arrayd doctor [--json]        says whether the GPUs are usable, and if not, what to do\n"
        "  arrayd --version\n\n"
        "Each flag can also be set in the environment: --memory-limit as ARRAYD_MEMORY_LIMIT.\n\n",
        file);
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++)
        fprintf(file, "  --%s %s%s%s%s\n      %s\n", flag->name, flag->placeholder,
                flag->fallback ? " (default " : "", flag->fallback ? flag->fallback : "",
                flag->fallback ? ")" : "", flag->help);
}
