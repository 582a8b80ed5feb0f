#include "cli/limits.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "cli/interrupt.h"

enum { MEGABYTE = 1 << 20, MICROSECONDS = 1000000, GRACE = MICROSECONDS / 4 };
/* Real time is bounded loosely, since a busy machine is no fault of the answer's. */
enum { REAL_TIME_FACTOR = 20, LEAST_REAL_SECONDS = 60 };

static double allowed_seconds;
static size_t allowed_bytes = SIZE_MAX / 4, lua_bytes;

/* Memory is counted here because the system's limits are on address space, of which OpenBLAS
 * reserves far more than it uses; and when it is refused any, it tries again for ever. */
static void *allocate_within_limit(void *context, void *block, size_t old_size, size_t size) {
    (void)context;
    if (!block) old_size = 0;
    const size_t room = allowed_bytes - min_size(lua_bytes + memory_in_use(), allowed_bytes);
    if (size > old_size && size - old_size > room) return NULL;
    void *moved = size ? realloc(block, size) : NULL;
    if (size && !moved) return NULL;
    if (!size) free(block);
    lua_bytes += size - old_size;
    memory_set_limit(allowed_bytes - min_size(lua_bytes, allowed_bytes));
    return moved;
}

void limit_memory(double megabytes) {
    allowed_bytes = (size_t)(megabytes * MEGABYTE);
}

static void on_time_spent(int signal_number) {
    (void)signal_number;
    raise(SIGINT);
}

void restart_clock(lua_State *L) {
    double whole;
    const double fraction = modf(allowed_seconds, &whole);
    const struct itimerval timer = {
        .it_value = {(time_t)whole, (suseconds_t)(fraction * MICROSECONDS)},
        .it_interval = {0, GRACE}};
    setitimer(ITIMER_PROF, &timer, NULL);
    alarm((unsigned)(LEAST_REAL_SECONDS + REAL_TIME_FACTOR * allowed_seconds));
    interrupts_end(L);
    interrupts_begin(L);
}

void limits_start(lua_State *L, double seconds) {
    static const struct rlimit nothing = {0, 0};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &nothing);
    setrlimit(RLIMIT_CORE, &nothing);

    lua_bytes = (size_t)lua_gc(L, LUA_GCCOUNT) * 1024 + (size_t)lua_gc(L, LUA_GCCOUNTB);
    lua_setallocf(L, allocate_within_limit, NULL);

    allowed_seconds = seconds;
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_time_spent, .sa_flags = SA_RESTART},
              NULL);
    restart_clock(L);
}
