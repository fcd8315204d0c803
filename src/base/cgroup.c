#include "base/cgroup.h"

#include "base/numbers.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

// The limit that one group sets.
typedef uint64_t LimitReader(const char *folder);

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

// A word of a file's first line. One that is absent, "max" or -1 is no limit.
static uint64_t read_number(const char *folder, const char *name, int place) {
    char line[64] = "";
    FILE *file = open_in(folder, name);
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        fclose(file);
    }
    Span rest = span_of(line), word = span_split(&rest, ' ');
    for (; place > 0; place--)
        word = span_split(&rest, ' ');
    Integer number;
    return integer_parse(word, &number) && number > 0 && number < UINT64_MAX ? (uint64_t)number
                                                                             : UINT64_MAX;
}

// Beyond memory.high a process is not killed, but slowed almost to a stop.
static uint64_t read_memory(const char *folder) {
    static const char *const names[] = {"memory.max", "memory.high", "memory.limit_in_bytes"};
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const uint64_t limit = read_number(folder, names[i], 0);
        least = MIN(least, limit);
    }
    return least;
}

static uint64_t read_cores(const char *folder) {
    uint64_t quota = read_number(folder, "cpu.max", 0), period = UINT64_MAX;
    if (quota != UINT64_MAX)
        period = read_number(folder, "cpu.max", 1);
    else if ((quota = read_number(folder, "cpu.cfs_quota_us", 0)) != UINT64_MAX)
        period = read_number(folder, "cpu.cfs_period_us", 0);
    return period == UINT64_MAX ? UINT64_MAX : (quota - 1) / period + 1;
}

static bool lists(Span list, const char *word) {
    while (list.length > 0)
        if (span_is(span_split(&list, ','), word))
            return true;
    return false;
}

// mountinfo writes a space, a tab, a newline and a backslash as \ and three octal digits.
static void unescape(Span field, char text[PATH_MAX]) {
    size_t length = 0;
    for (size_t i = 0; i < field.length && length < PATH_MAX - 1; i++) {
        const char *c = field.data + i;
        const bool is_escape = *c == '\\' && i + 3 < field.length;
        text[length++] = (char)(is_escape ? (c[1] & 7) << 6 | (c[2] & 7) << 3 | (c[3] & 7) : *c);
        i += is_escape ? 3 : 0;
    }
    text[length] = '\0';
}

typedef struct {
    char top[PATH_MAX];   // the group that is mounted
    char point[PATH_MAX]; // and where
} Mount;

// Whether a line of mountinfo mounts the tree of a controller, or for NULL the unified tree.
static bool read_mount(Span line, const char *controller, Mount *mount) {
    for (int skipped = 0; skipped < 3; skipped++)
        span_split(&line, ' ');
    unescape(span_split(&line, ' '), mount->top);
    unescape(span_split(&line, ' '), mount->point);
    while (line.length > 0 && !span_is(span_split(&line, ' '), "-")) {
    }
    const Span type = span_split(&line, ' ');
    span_split(&line, ' ');
    return controller ? span_is(type, "cgroup") && lists(span_trim(line), controller)
                      : span_is(type, "cgroup2");
}

// The smallest limit from the group up to the top of the mount, if the group lies in it.
static uint64_t walk_up(const char *root, const Mount *mount, Span group, LimitReader *read_limit) {
    const char *top = strcmp(mount->top, "/") == 0 ? "" : mount->top;
    if (!span_starts_with(group, top) || span_starts_with(group, "/../") || span_is(group, "/.."))
        return UINT64_MAX;
    group = span_after(group, strlen(top));
    char folder[PATH_MAX];
    if ((group.length > 0 && group.data[0] != '/') ||
        snprintf(folder, sizeof folder, "%s%s%.*s", root, mount->point, (int)group.length,
                 group.data) >= PATH_MAX)
        return UINT64_MAX;
    char *const inside = folder + strlen(root) + strlen(mount->point);
    uint64_t least = UINT64_MAX;
    for (char *end = inside + group.length; end; end = strrchr(inside, '/')) {
        *end = '\0';
        const uint64_t limit = read_limit(folder);
        least = MIN(least, limit);
    }
    return least;
}

// Each line of /proc/self/cgroup is NUMBER:CONTROLLERS:GROUP. The unified tree lists no controller.
static uint64_t find_limit(const char *root, Span groups, Span mounts, const char *controller,
                           LimitReader *read_limit) {
    uint64_t least = UINT64_MAX;
    while (groups.length > 0) {
        Span group = span_split(&groups, '\n');
        span_split(&group, ':');
        const Span controllers = span_split(&group, ':');
        if (controllers.length > 0 && !lists(controllers, controller))
            continue;
        Mount mount;
        for (Span rest = mounts; rest.length > 0;) {
            const Span line = span_split(&rest, '\n');
            const uint64_t limit =
                memmem(line.data, line.length, " - cgroup", strlen(" - cgroup")) &&
                        read_mount(line, controllers.length > 0 ? controller : NULL, &mount)
                    ? walk_up(root, &mount, group, read_limit)
                    : UINT64_MAX;
            least = MIN(least, limit);
        }
    }
    return least;
}

// The caller frees `*text`.
static Span read_whole(const char *root, const char *name, char **text) {
    FILE *file = open_in(root, name);
    const ssize_t length = file ? getdelim(text, &(size_t){0}, '\0', file) : 0;
    if (file)
        fclose(file);
    return length > 0 ? (Span){*text, (size_t)length} : span_of("");
}

CgroupLimits cgroup_read_limits(const char *root) {
    char *texts[2] = {NULL};
    const Span groups = read_whole(root, "proc/self/cgroup", &texts[0]),
               mounts = read_whole(root, "proc/self/mountinfo", &texts[1]);
    const CgroupLimits limits = {find_limit(root, groups, mounts, "memory", read_memory),
                                 find_limit(root, groups, mounts, "cpu", read_cores)};
    free(texts[0]);
    free(texts[1]);
    return limits;
}
