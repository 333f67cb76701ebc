#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The tests of rdma-core itself, which Debian ships with python3-pyverbs.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

suite=/usr/share/doc/rdma-core/tests
if is_sanitizer_build; then
	skip "rdma-core's tests" 'Python and its modules are not built for a sanitizer'
	exit
fi
if [[ ! -e $suite/run_tests.py ]]; then
	skip "rdma-core's tests" "$suite is not installed"
	exit
fi
cp -r $suite tests && gunzip -r tests || exit 1

check "rdma-core's tests" \
	'madlab run -- env PYTHONPATH=. /usr/bin/python3 tests/run_tests.py -v -k test_addr -k test_atomic \
		-k test_cq -k test_device -k test_mlx5_huge_page -k test_mr -k test_pd -k test_qp \
		2>&1 | tee log | tail -40' '\nOK '
check 'at least 70 of them were not skipped' '(($(grep -c "\bok$" log) >= 70))'
