// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What goes wrong in a transfer, and how it is reported. It runs on "small" of lab.yaml. */
#include <errno.h>
#include <infiniband/mlx5dv.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <cmocka.h>

#define SIZE 256
#define QKEY 0x1234
#define PATIENCE_S 30
#define ALL_ACCESS                                                                   \
	(IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ | \
	 IBV_ACCESS_REMOTE_ATOMIC)

/* Only the middle third of the memory is registered. */
struct end {
	struct ibv_context *context;
	struct ibv_pd *pd;
	struct ibv_comp_channel *channel;
	struct ibv_cq *cq;
	struct ibv_qp *qp;
	struct ibv_mr *mr;
	_Alignas(8) char memory[3][SIZE];
};

static struct end client, server;
static const char *madlab;
static const char zeros[3][SIZE];

static struct ibv_qp *create_qp(const struct end *end, enum ibv_qp_type type, uint32_t max_inline)
{
	struct ibv_qp_init_attr init = { .send_cq = end->cq,
					 .recv_cq = end->cq,
					 .cap = { 8, 8, 2, 2, max_inline },
					 .qp_type = type,
					 .sq_sig_all = 1 };

	return ibv_create_qp(end->pd, &init);
}

static void open_end(struct end *end, enum ibv_qp_type type)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);

	*end = (struct end){ .context = ibv_open_device(devices[0]) };
	ibv_free_device_list(devices);
	assert_non_null(end->context);
	end->pd = ibv_alloc_pd(end->context);
	end->channel = ibv_create_comp_channel(end->context);
	end->cq = ibv_create_cq(end->context, 16, NULL, end->channel, 0);
	end->mr = ibv_reg_mr(end->pd, end->memory[1], SIZE, ALL_ACCESS);
	end->qp = create_qp(end, type, 0);
	assert_non_null(end->qp);
}

static void close_end(struct end *end)
{
	assert_int_equal(ibv_destroy_qp(end->qp), 0);
	assert_int_equal(ibv_dereg_mr(end->mr), 0);
	assert_int_equal(ibv_destroy_cq(end->cq), 0);
	assert_int_equal(ibv_destroy_comp_channel(end->channel), 0);
	assert_int_equal(ibv_dealloc_pd(end->pd), 0);
	assert_int_equal(ibv_close_device(end->context), 0);
}

static struct ibv_ah_attr own_address(const struct end *end)
{
	struct ibv_port_attr port;

	assert_int_equal(ibv_query_port(end->context, 1, &port), 0);
	return (struct ibv_ah_attr){ .dlid = port.lid, .port_num = 1 };
}

static void move_to(struct ibv_qp *qp, struct ibv_qp_attr *attributes, enum ibv_qp_state state,
		    int mask)
{
	attributes->qp_state = state;
	assert_int_equal(ibv_modify_qp(qp, attributes, IBV_QP_STATE | mask), 0);
}

static void connect_to(struct end *end, uint32_t qpn, uint8_t rnr_retry)
{
	struct ibv_qp_attr attributes = { .port_num = 1,
					  .qkey = QKEY,
					  .qp_access_flags = ALL_ACCESS,
					  .ah_attr = own_address(end),
					  .path_mtu = IBV_MTU_1024,
					  .dest_qp_num = qpn,
					  .min_rnr_timer = 1,
					  .timeout = 8,
					  .retry_cnt = 2,
					  .rnr_retry = rnr_retry };

	if (end->qp->qp_type == IBV_QPT_UD) {
		move_to(end->qp, &attributes, IBV_QPS_INIT,
			IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY);
		move_to(end->qp, &attributes, IBV_QPS_RTR, 0);
		move_to(end->qp, &attributes, IBV_QPS_RTS, IBV_QP_SQ_PSN);
		return;
	}
	move_to(end->qp, &attributes, IBV_QPS_INIT,
		IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS);
	move_to(end->qp, &attributes, IBV_QPS_RTR,
		IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
			IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER);
	move_to(end->qp, &attributes, IBV_QPS_RTS,
		IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
			IBV_QP_MAX_QP_RD_ATOMIC);
}

static void open_pair(enum ibv_qp_type type, uint8_t rnr_retry)
{
	open_end(&client, type);
	open_end(&server, type);
	connect_to(&client, server.qp->qp_num, rnr_retry);
	connect_to(&server, client.qp->qp_num, rnr_retry);
	memset(client.memory, 'x', sizeof(client.memory));
}

static int close_pair(void **state __attribute__((unused)))
{
	close_end(&client);
	close_end(&server);
	return 0;
}

static void post(struct ibv_send_wr request, uint32_t length)
{
	struct ibv_sge entry = { (uintptr_t)client.memory[1], length, client.mr->lkey };
	struct ibv_send_wr *bad;

	request.sg_list = &entry;
	request.num_sge = 1;
	assert_int_equal(ibv_post_send(client.qp, &request, &bad), 0);
}

static void post_send(uint32_t length)
{
	post((struct ibv_send_wr){ .opcode = IBV_WR_SEND }, length);
}

static void post_write(const char *to, uint32_t rkey, uint32_t length)
{
	post((struct ibv_send_wr){ .opcode = IBV_WR_RDMA_WRITE,
				   .wr.rdma = { (uintptr_t)to, rkey } },
	     length);
}

static void post_receive(uint32_t length)
{
	struct ibv_sge entry = { (uintptr_t)server.memory[1], length, server.mr->lkey };
	struct ibv_recv_wr request = { .sg_list = &entry, .num_sge = 1 }, *bad;

	assert_int_equal(ibv_post_recv(server.qp, &request, &bad), 0);
}

static struct ibv_wc next_completion(const struct end *end)
{
	time_t deadline = time(NULL) + PATIENCE_S;
	struct ibv_wc completion;

	while (ibv_poll_cq(end->cq, 1, &completion) == 0) {
		assert_true(time(NULL) < deadline);
		usleep(100);
	}
	return completion;
}

static void wait_until_readable(int fd)
{
	assert_int_equal(poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, PATIENCE_S * 1000), 1);
}

static enum ibv_event_type next_event(const struct end *end)
{
	struct ibv_async_event event;

	wait_until_readable(end->context->async_fd);
	assert_int_equal(ibv_get_async_event(end->context, &event), 0);
	ibv_ack_async_event(&event);
	return event.event_type;
}

static void ctl(const char *arguments)
{
	char command[4096];

	snprintf(command, sizeof(command), "'%s' ctl %s", madlab, arguments);
	assert_int_equal(system(command), 0); /* NOLINT(cert-env33-c) */
}

static void a_write_stays_within_its_region(void **state __attribute__((unused)))
{
	open_pair(IBV_QPT_RC, 0);
	post_receive(SIZE);
	post_write(server.memory[1] + 1, server.mr->rkey, SIZE);
	post_write(server.memory[1], server.mr->rkey, SIZE);
	assert_int_equal(next_completion(&client).status, IBV_WC_REM_ACCESS_ERR);
	assert_int_equal(next_completion(&client).status, IBV_WC_WR_FLUSH_ERR);
	assert_int_equal(next_event(&server), IBV_EVENT_QP_ACCESS_ERR);
	assert_int_equal(next_completion(&server).status, IBV_WC_WR_FLUSH_ERR);
	assert_memory_equal(server.memory, zeros, sizeof(zeros));
	post_receive(SIZE);
	assert_int_equal(next_completion(&server).status, IBV_WC_WR_FLUSH_ERR);
}

static void a_key_ends_with_its_region(void **state __attribute__((unused)))
{
	uint32_t old_key;

	open_pair(IBV_QPT_RC, 0);
	old_key = server.mr->rkey;
	ibv_dereg_mr(server.mr);
	server.mr = ibv_reg_mr(server.pd, server.memory[1], SIZE, ALL_ACCESS);
	post_write(server.memory[1], old_key, SIZE);
	assert_int_equal(next_completion(&client).status, IBV_WC_REM_ACCESS_ERR);
	assert_memory_equal(server.memory, zeros, sizeof(zeros));
}

static void a_send_stays_within_its_receive(void **state __attribute__((unused)))
{
	open_pair(IBV_QPT_RC, 0);
	post_receive(SIZE - 1);
	post_send(SIZE);
	assert_int_equal(next_completion(&client).status, IBV_WC_REM_INV_REQ_ERR);
	assert_int_equal(next_completion(&server).status, IBV_WC_LOC_LEN_ERR);
	assert_memory_equal(server.memory, zeros, sizeof(zeros));
}

static void a_missing_receive_gives_rnr(void **state __attribute__((unused)))
{
	open_pair(IBV_QPT_RC, 2);
	post_send(SIZE);
	assert_int_equal(next_completion(&client).status, IBV_WC_RNR_RETRY_EXC_ERR);
}

/* The event is left unread, which must not keep the CQ from being destroyed. */
static void a_late_receive_gets_its_message(void **state __attribute__((unused)))
{
	open_pair(IBV_QPT_RC, 7);
	assert_int_equal(ibv_req_notify_cq(server.cq, 0), 0);
	post_send(SIZE);
	post_receive(SIZE);
	wait_until_readable(server.channel->fd);
	assert_int_equal(next_completion(&server).byte_len, SIZE);
	assert_memory_equal(server.memory[1], client.memory[1], SIZE);
}

static void a_datagram_needs_a_receive_and_the_q_key(void **state __attribute__((unused)))
{
	struct ibv_send_wr request = { .opcode = IBV_WR_SEND };
	struct ibv_ah_attr address;
	struct ibv_port_attr port;

	open_pair(IBV_QPT_UD, 0);
	address = own_address(&client);
	request.wr.ud.ah = ibv_create_ah(client.pd, &address);
	request.wr.ud.remote_qpn = server.qp->qp_num;
	request.wr.ud.remote_qkey = QKEY;
	post(request, 1);
	post_receive(SIZE);
	request.wr.ud.remote_qkey = QKEY + 1;
	post(request, 2);
	request.wr.ud.remote_qkey = QKEY;
	post(request, 3);
	assert_int_equal(next_completion(&server).byte_len, sizeof(struct ibv_grh) + 3);
	assert_int_equal(ibv_query_port(server.context, 1, &port), 0);
	assert_int_equal(port.qkey_viol_cntr, 1);
	ibv_destroy_ah(request.wr.ud.ah);
}

/* The peer execs a program that has the same pid, and perhaps memory at the same addresses. */
static void a_peer_that_execs_is_gone(void **state __attribute__((unused)))
{
	uint32_t *told = mmap(NULL, 8, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int to_parent[2], to_child[2];
	pid_t child;
	char byte;

	open_end(&client, IBV_QPT_RC);
	assert_int_equal(pipe(to_parent) | pipe(to_child), 0);
	child = fork();
	if (child == 0) {
		open_end(&server, IBV_QPT_RC);
		connect_to(&server, client.qp->qp_num, 0);
		told[0] = server.qp->qp_num;
		told[1] = server.mr->rkey;
		dup2(to_parent[1], STDOUT_FILENO);
		if (write(STDOUT_FILENO, "", 1) == 1 && read(to_child[0], &byte, 1) == 1)
			execlp("sh", "sh", "-c", "echo; exec sleep 60", NULL);
		_exit(1);
	}
	assert_int_equal(read(to_parent[0], &byte, 1), 1);
	connect_to(&client, told[0], 0);
	post_write(server.memory[1], told[1], SIZE);
	assert_int_equal(next_completion(&client).status, IBV_WC_SUCCESS);
	assert_int_equal(write(to_child[1], "", 1), 1);
	assert_int_equal(read(to_parent[0], &byte, 1), 1);
	post_write(server.memory[1], told[1], SIZE);
	assert_int_equal(next_completion(&client).status, IBV_WC_RETRY_EXC_ERR);
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	close_end(&client);
}

static void the_limits_of_the_device_hold(void **state __attribute__((unused)))
{
	struct ibv_qp *third;

	open_pair(IBV_QPT_RC, 0);
	assert_null(create_qp(&client, IBV_QPT_RC, 65));
	assert_int_equal(errno, EINVAL);
	third = create_qp(&client, IBV_QPT_RC, 64);
	assert_non_null(third);
	assert_null(create_qp(&server, IBV_QPT_RC, 0));
	assert_int_equal(errno, ENOMEM);
	assert_int_equal(ibv_modify_qp(third, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_RTS },
				       IBV_QP_STATE),
			 EINVAL);
	assert_int_equal(ibv_dealloc_pd(client.pd), EBUSY);
	assert_null(ibv_alloc_pd(client.context));
	assert_int_equal(errno, ENOMEM);
	assert_null(ibv_reg_mr(client.pd, NULL, SIZE, 0));
	assert_int_equal(errno, EFAULT);
	ibv_destroy_qp(third);
}

static void changes_of_a_port_are_events(void **state __attribute__((unused)))
{
	open_pair(IBV_QPT_RC, 0);
	ctl("set small/1 PortInfo.MasterSMSL=3");
	assert_int_equal(next_event(&client), IBV_EVENT_SM_CHANGE);
	ctl("set small/1 PortInfo.LID=99");
	assert_int_equal(next_event(&client), IBV_EVENT_LID_CHANGE);
}

static void a_wrong_p_key_keeps_a_message_out(void **state __attribute__((unused)))
{
	struct ibv_qp_attr other_partition = { .pkey_index = 1 };
	struct ibv_port_attr port;

	open_pair(IBV_QPT_RC, 0);
	ctl("set small/1 'P_KeyTable.P_Key[1]=0x8123'");
	assert_int_equal(next_event(&client), IBV_EVENT_PKEY_CHANGE);
	move_to(server.qp, &other_partition, IBV_QPS_SQD, 0);
	move_to(server.qp, &other_partition, IBV_QPS_SQD, IBV_QP_PKEY_INDEX);
	post_write(server.memory[1], server.mr->rkey, SIZE);
	assert_int_equal(next_completion(&client).status, IBV_WC_RETRY_EXC_ERR);
	assert_memory_equal(server.memory, zeros, sizeof(zeros));
	assert_int_equal(ibv_query_port(server.context, 1, &port), 0);
	assert_int_equal(port.bad_pkey_cntr, 3);
}

static void a_qp_may_block_multicast_loopback(void **state __attribute__((unused)))
{
	struct ibv_qp_init_attr_ex init = {
		.cap = { 1, 1, 1, 1, 0 },
		.qp_type = IBV_QPT_UD,
		.comp_mask = IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_CREATE_FLAGS,
		.create_flags = IBV_QP_CREATE_BLOCK_SELF_MCAST_LB,
	};
	struct ibv_qp *qp;

	open_pair(IBV_QPT_RC, 0);
	init.pd = client.pd;
	init.send_cq = client.cq;
	init.recv_cq = client.cq;
	qp = ibv_create_qp_ex(client.context, &init);
	assert_non_null(qp);
	assert_int_equal(init.create_flags, IBV_QP_CREATE_BLOCK_SELF_MCAST_LB);
	ibv_destroy_qp(qp);
	init.create_flags |= IBV_QP_CREATE_SCATTER_FCS;
	assert_null(ibv_create_qp_ex(client.context, &init));
	assert_int_equal(errno, EOPNOTSUPP);
}

static void mlx5_reports_no_optional_capability(void **state __attribute__((unused)))
{
	struct mlx5dv_context attributes = { .comp_mask = MLX5DV_CONTEXT_MASK_CQE_COMPRESION };

	open_pair(IBV_QPT_RC, 0);
	assert_int_equal(mlx5dv_query_device(client.context, &attributes), 0);
	assert_int_equal(attributes.comp_mask, 0);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(a_write_stays_within_its_region, close_pair),
		cmocka_unit_test_teardown(a_key_ends_with_its_region, close_pair),
		cmocka_unit_test_teardown(a_send_stays_within_its_receive, close_pair),
		cmocka_unit_test_teardown(a_missing_receive_gives_rnr, close_pair),
		cmocka_unit_test_teardown(a_late_receive_gets_its_message, close_pair),
		cmocka_unit_test_teardown(a_datagram_needs_a_receive_and_the_q_key, close_pair),
		cmocka_unit_test(a_peer_that_execs_is_gone),
		cmocka_unit_test_teardown(the_limits_of_the_device_hold, close_pair),
		cmocka_unit_test_teardown(a_wrong_p_key_keeps_a_message_out, close_pair),
		cmocka_unit_test_teardown(a_qp_may_block_multicast_loopback, close_pair),
		cmocka_unit_test_teardown(mlx5_reports_no_optional_capability, close_pair),
		cmocka_unit_test_teardown(changes_of_a_port_are_events, close_pair),
	};

	if (argc != 2)
		return 2;
	madlab = argv[1];
	return cmocka_run_group_tests(tests, NULL, NULL);
}
