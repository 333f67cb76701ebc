/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* How the madlab command tells its preload libraries what to do. */
#ifndef MADLAB_SIM_PRELOAD_ENVIRONMENT_H
#define MADLAB_SIM_PRELOAD_ENVIRONMENT_H

#define ENV_FABRIC "MADLAB_FABRIC"	 /* the fabric's directory */
#define ENV_NODE "MADLAB_NODE_REF"	 /* the local node's ref_t, which spares a search */
#define ENV_NO_SYSLOG "MADLAB_NO_SYSLOG" /* set for the opensm of --sm */
#define ENV_SIM_HOST "SIM_HOST"		 /* ibsim's way to name the node; it outranks ENV_NODE */
#define ENV_RECORD "MADLAB_RECORD" /* ID:COOKIE of the shared memory that `madlab record` reads */
#define ENV_RUNTIME_DIR "MADLAB_RUNTIME_DIR" /* where the user has fabrics kept */
#define ENV_SUPERVISOR "MADLAB_SUPERVISOR"   /* the path of SUPERVISOR_PROGRAM */

/* The exit statuses that madlab gives a program. The second is the shell's too. */
#define EXIT_RUN_FAILED 125
#define EXIT_CANNOT_EXECUTE 126

#define PRELOAD_LIBRARY "libmadlab-preload.so"
#define SUPERVISOR_PROGRAM "madlab-supervisor"

#endif
