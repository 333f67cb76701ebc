/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Standing in front of libc. */
#ifndef MADLAB_SIM_PRELOAD_INTERCEPT_H
#define MADLAB_SIM_PRELOAD_INTERCEPT_H

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>

#include "sim/fabric/sys.h"

_Static_assert(sizeof(long) == 8, "the *64 calls are aliases, which needs a 64-bit system");

#define EXPORT __attribute__((visibility("default")))

/* Exports @name as a second name of @function, whatever types libc declares it with. */
#define EXPORT_ALIAS(name, function) __asm__(".globl " #name "\n.set " #name ", " #function)

/* A preloaded library's variables lie in the static block, which needs no call to reach. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* The definition that ours hides. Found at first use, which may precede our constructors. */
#define NEXT(name)                                                                    \
	({                                                                            \
		static __typeof__(name) *cached;                                      \
		__typeof__(name) *found = __atomic_load_n(&cached, __ATOMIC_RELAXED); \
                                                                                      \
		if (__builtin_expect(!found, 0)) {                                    \
			found = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);          \
			__atomic_store_n(&cached, found, __ATOMIC_RELAXED);           \
		}                                                                     \
		found;                                                                \
	})

/* The one optional argument of a variadic call, which follows @last. */
#define OPTIONAL_ARGUMENT(last, type)            \
	({                                       \
		va_list arguments;               \
		type value;                      \
                                                 \
		va_start(arguments, last);       \
		value = va_arg(arguments, type); \
		va_end(arguments);               \
		value;                           \
	})

#define OPEN_MODE(flags) \
	((flags)&O_CREAT || ((flags)&O_TMPFILE) == O_TMPFILE ? OPTIONAL_ARGUMENT(flags, mode_t) : 0)

/* What _FORTIFY_SOURCE turns calls into. libc declares these only when it is on. */
_Noreturn void __chk_fail(void);
int __open_2(const char *path, int flags);
int __openat_2(int directory, const char *path, int flags);
ssize_t __read_chk(int fd, void *buffer, size_t size, size_t room);

#endif
