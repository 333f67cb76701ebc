// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Without its rxe provider, libibverbs lists no device, and does not say why. */
#include <link.h>
#include <string.h>

#include "sim/preload/attach.h"
#include "sim/preload/socket.h"

static int has_in_name(struct dl_phdr_info *library, size_t size __attribute__((unused)),
		       void *text)
{
	return strstr(library->dlpi_name, text) != NULL;
}

static bool is_loaded(const char *name)
{
	return dl_iterate_phdr(has_in_name, (void *)name);
}

/* libibverbs loads its providers as soon as netlink has given it a device. */
static __attribute__((destructor)) void explain_missing_provider(void)
{
	if (socket_has_listed_verbs_devices() && is_loaded("/libibverbs.so") &&
	    !is_loaded("/librxe"))
		complain_once(
			"libibverbs needs its rxe provider for the simulated devices; install "
			"the package ibverbs-providers");
}
