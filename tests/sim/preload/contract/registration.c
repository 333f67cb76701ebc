// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Which agents the kernel accepts, and which umad header a file then uses. */
#include "tests/sim/preload/contract/probe.h"

#define GET (1 << Method_Get)
#define SET (1 << Method_Set)
#define SEND (1 << Method_Send)
#define USER IB_USER_MAD_USER_RMPP
#define UNKNOWN_FLAGS 6
#define WIDE_OUI (1 << 24)
#define FIRST_RESERVED_CLASS 0x50

struct attempt {
	const char *name;
	uint8_t qpn, class, version, rmpp_version;
	uint32_t flags, oui;
	uint64_t methods;
};

static const struct attempt on_an_idle_port[] = {
	{ "qp2", 2, CLASS_PLAIN, .version = 1 },
	{ "class0", 1, 0, .version = 0 },
	{ "class0_rmpp", 1, 0, .rmpp_version = 1 },
	{ "class0_user_rmpp", 1, 0, .rmpp_version = 1, .flags = USER },
	{ "class0_big_oui", 1, 0, .oui = WIDE_OUI },
	{ "class0_version_ff", 1, 0, .version = 0xff },
	{ "smp_on_qp1", 1, CLASS_Subn, .version = 1 },
	{ "dr_on_qp1", 1, CLASS_SubnDirected, .version = 1 },
	{ "class_4f", 1, FIRST_RESERVED_CLASS - 1, .version = 1, .oui = PROBE_OUI },
	{ "class_50", 1, FIRST_RESERVED_CLASS, .version = 1, .oui = PROBE_OUI },
	{ "version_0", 1, CLASS_PLAIN, .version = 0 },
	{ "version_82", 1, CLASS_PLAIN, .version = 0x82 },
	{ "version_83", 1, CLASS_PLAIN, .version = 0x83 },
	{ "vendor_no_oui", 1, CLASS_VENDOR, .version = 1 },
	{ "big_oui", 1, CLASS_VENDOR, .version = 1, .oui = WIDE_OUI },
	{ "rmpp_2", 1, CLASS_SubnAdm, .version = 2, .rmpp_version = 2 },
	{ "user_rmpp_version_0", 1, CLASS_SubnAdm, .version = 2, .flags = USER },
	{ "user_rmpp_plain_class", 1, CLASS_PLAIN, .version = 1, .flags = USER },
	{ "cm_send_owned_by_ib_cm", 1, CLASS_CM, .version = 2, .methods = SEND },
	{ "cm_get", 1, CLASS_CM, .version = 2, .methods = GET },
};

/* While another file takes Get of both classes. */
static const struct attempt beside_a_server[] = {
	{ "method_taken", 1, CLASS_PLAIN, .version = 1, .methods = GET | SET },
	{ "other_method", 1, CLASS_PLAIN, .version = 1, .methods = SET },
	{ "other_version", 1, CLASS_PLAIN, .version = 2, .methods = GET },
	{ "vendor_method_taken", 1, CLASS_VENDOR, .version = 1, .oui = PROBE_OUI, .methods = GET },
	{ "other_oui", 1, CLASS_VENDOR, .version = 1, .oui = PROBE_OUI + 1, .methods = GET },
};

static const struct attempt after_the_server = {
	"method_free_after_close", 1, CLASS_PLAIN, .version = 1, .methods = GET,
};

static void try_each(int fd, const struct attempt *attempts, size_t count)
{
	for (const struct attempt *attempt = attempts; attempt < attempts + count; attempt++) {
		struct ib_user_mad_reg_req2 request = {
			.qpn = attempt->qpn,
			.mgmt_class = attempt->class,
			.mgmt_class_version = attempt->version,
			.rmpp_version = attempt->rmpp_version,
			.flags = attempt->flags,
			.oui = attempt->oui,
			.method_mask = { attempt->methods },
		};
		int id = register_agent(fd, request);

		observe(attempt->name, "%s", id < 0 ? result_text(id) : "ok");
		if (id >= 0)
			unregister_agent(fd, id);
	}
}

static void agent_ids(int fd)
{
	observe_result("first_id", register_agent_old(fd, registration(CLASS_PLAIN, 0)));
	observe_result("second_id", register_agent(fd, registration(CLASS_PLAIN, 0)));
	observe_result("unreg", unregister_agent(fd, 0));
	observe_result("unreg_twice", unregister_agent(fd, 0));
	observe_result("unreg_32", unregister_agent(fd, 32));
	observe_result("id_reused", register_agent_old(fd, registration(CLASS_PLAIN, 0)));
}

static void rmpp_classes(int fd)
{
	char text[3 * FIRST_RESERVED_CLASS] = "";
	size_t length = 0;

	for (uint8_t class = CLASS_Subn + 1; class < FIRST_RESERVED_CLASS; class ++) {
		struct ib_user_mad_reg_req2 request = registration(class, 0);
		int id;

		request.mgmt_class_version = 1;
		request.rmpp_version = 1;
		id = register_agent(fd, request);
		if (id < 0)
			continue;
		length += snprintf(text + length, sizeof(text) - length, " %02x", class);
		unregister_agent(fd, id);
	}
	observe("rmpp_classes", "%s", text);
}

static void unknown_flags(const char *name, int fd, uint32_t qpn)
{
	struct ib_user_mad_reg_req2 request = registration(CLASS_PLAIN, 0);
	int result;

	request.qpn = qpn;
	request.flags = UNKNOWN_FLAGS;
	result = ioctl(fd, IB_USER_MAD_REGISTER_AGENT2, &request);
	observe(name, "%s flags %u", result_text(result), request.flags);
}

static void bad_ioctls(int fd)
{
	unknown_flags("bad_flags", fd, 1);
	unknown_flags("bad_flags_and_qp", fd, 2);
	observe_result("null_reg", ioctl(fd, IB_USER_MAD_REGISTER_AGENT, NULL));
	observe_result("null_reg2", ioctl(fd, IB_USER_MAD_REGISTER_AGENT2, NULL));
	observe_result("null_unreg", ioctl(fd, IB_USER_MAD_UNREGISTER_AGENT, NULL));
	observe_result("unknown_ioctl", ioctl(fd, _IO(IB_IOCTL_MAGIC, 99)));
}

/* Registers with one OUI after another, and returns how many were accepted. */
static int count_accepted(uint8_t class, uint64_t methods, int most)
{
	struct ib_user_mad_reg_req2 request = registration(class, methods);
	int fd = open_with_pkey_header();

	for (int count = 0; count < most; count++) {
		request.oui = count + 1;
		if (register_agent(fd, request) < 0)
			return count;
	}
	return most;
}

static void limits(void)
{
	int count = count_accepted(CLASS_VENDOR + 1, GET, 12);
	int fd;

	observe("ouis_per_class", "%d then %s", count, result_text(-1));
	observe("ouis_without_methods", "%d", count_accepted(CLASS_VENDOR + 2, 0, 12));

	fd = open_with_pkey_header();
	count = 0;
	while (count < 40 && register_agent_old(fd, registration(CLASS_PLAIN, 0)) >= 0)
		count++;
	observe("agents_per_file", "%d then %s", count, result_text(-1));
	observe_result("full_and_bad_class",
		       register_agent_old(fd, registration(CLASS_RESERVED, 0)));
}

void probe_registration(void)
{
	int fd = open_with_pkey_header();
	int other = open_with_pkey_header();

	agent_ids(fd);
	try_each(fd, on_an_idle_port, ML_COUNT(on_an_idle_port));
	rmpp_classes(fd);
	bad_ioctls(fd);
	register_agent(other, registration(CLASS_PLAIN, GET));
	register_agent_old(other, registration(CLASS_VENDOR, GET));
	try_each(fd, beside_a_server, ML_COUNT(beside_a_server));
	limits();
	close_all();
	try_each(open_with_pkey_header(), &after_the_server, 1);
}

static void enabling_the_pkey_header(void)
{
	int fd = open_device(O_RDWR);

	observe_result("pkey", ioctl(fd, IB_USER_MAD_ENABLE_PKEY));
	observe_result("pkey_twice", ioctl(fd, IB_USER_MAD_ENABLE_PKEY));
	register_agent_old(fd, registration(CLASS_RESERVED, 0));
	observe_result("pkey_after_failed_reg", ioctl(fd, IB_USER_MAD_ENABLE_PKEY));
	register_agent_old(fd, registration(CLASS_PLAIN, 0));
	observe_result("pkey_after_reg", ioctl(fd, IB_USER_MAD_ENABLE_PKEY));
}

static void the_old_header(void)
{
	struct {
		struct ib_user_mad_hdr_old header;
		uint8_t mad[ML_MAD_SIZE];
	} old;
	long result;

	client.fd = open_device(O_RDWR);
	register_agent_old(client.fd, registration(CLASS_PLAIN, 0));
	prepare(CLASS_PLAIN, Method_Get, 1, PATIENCE_MS);
	memcpy(&old.header, &out.header, sizeof(old.header));
	memcpy(old.mad, out.mad, sizeof(old.mad));
	observe_result("old_write", write(client.fd, &old, sizeof(old)));
	wait_for_message(client, PATIENCE_MS);
	result = read(client.fd, &old, sizeof(old));
	observe("old_read", "%s length %u method %#x", result_text(result), old.header.length,
		(unsigned int)ml_get(ML_SPAN(old.mad), MAD_Method));
	register_agent(client.fd, registration(CLASS_PLAIN, 0));
	observe_result("reg2_after_reg1_read_56", read(client.fd, &in, OLD_HEADER_SIZE));
}

void probe_header_versions(void)
{
	int fd;

	enabling_the_pkey_header();
	the_old_header();
	fd = open_device(O_RDWR);
	register_agent(fd, registration(CLASS_PLAIN, 0));
	observe_result("reg2_first_read_56", read(fd, &in, OLD_HEADER_SIZE));
	observe_result("reg2_first_read_64", read(fd, &in, HEADER_SIZE));
}
