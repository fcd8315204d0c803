// The doctor's report for people. It is made from the JSON one, so the two cannot disagree.
#include "server/doctor.h"

#include <stdio.h>

// NULL where the member is null.
static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static bool holds(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static void print_if(const json_t *object, const char *before, const char *key) {
    if (text_of(object, key))
        printf("%s%s", before, text_of(object, key));
}

static void print_each(const json_t *object, const char *key, void (*print)(const json_t *)) {
    const json_t *list = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(list); i++)
        print(json_array_get(list, i));
}

static void print_gpu(const json_t *gpu) {
    printf("\n%s", text_of(gpu, "name"));
    print_if(gpu, ": ", "model");
    printf(", compute capability %s, %.1f GiB\n", text_of(gpu, "compute_capability"),
           json_number_value(json_object_get(gpu, "memory_total")) / (1 << 30));
    if (holds(gpu, "usable"))
        printf("  usable: %s gave the right result, compiled for %s, with the %s allocator\n",
               text_of(gpu, "ran"), text_of(gpu, "target"), text_of(gpu, "allocator"));
    else
        printf("  unusable: %s\n", text_of(gpu, "problem"));
}

static void print_copy(const json_t *copy) {
    printf("  %-9s %s (", holds(copy, "chosen") ? "chosen" : "rejected", text_of(copy, "path"));
    if (text_of(copy, "version"))
        printf("%s, ", text_of(copy, "version"));
    printf("%s)", text_of(copy, "origin"));
    print_if(copy, "\n            since ", "reason");
    putchar('\n');
}

static void print_library(const json_t *library) {
    printf("\n%s, for %s", text_of(library, "name"), text_of(library, "use"));
    print_if(library, " on ", "device");
    print_if(library, "; it compiled a trial kernel for ", "target");
    putchar('\n');
    if (json_array_size(json_object_get(library, "found")) == 0)
        puts("  not found; install the CUDA toolkit, or name its folder with --cuda-path");
    print_each(library, "found", print_copy);
}

void doctor_print(const json_t *report) {
    const json_t *driver = json_object_get(report, "driver");
    const char *runtime = text_of(report, "cuda_runtime");
    printf("arrayd %s, built %s%s\n", text_of(report, "version"),
           runtime ? "with CUDA " : "without CUDA", runtime ? runtime : "");
    printf("NVIDIA's driver:%s", json_is_null(driver) ? " not found" : "");
    print_if(driver, " ", "path");
    print_if(driver, ", release ", "release");
    print_if(driver, ", for CUDA up to ", "cuda");
    putchar('\n');
    print_each(report, "gpus", print_gpu);
    print_each(report, "libraries", print_library);
    if (holds(report, "usable"))
        puts("\nEvery GPU is usable.");
    else if (!holds(report, "gpu_present"))
        puts("\nNo NVIDIA GPU is present, so arrayd runs on the CPU.");
    else
        printf("\nProblem: %s.\nRemedy: %s.\n", text_of(report, "problem"),
               text_of(report, "remedy"));
}
