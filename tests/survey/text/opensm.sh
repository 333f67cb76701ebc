#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The files that opensm and ibdiagnet leave, and formats that are only named.
# shellcheck source=tests/survey/text/lib.sh
. "$SOURCE_DIR/tests/survey/text/lib.sh"

run_opensm
check_lacks 'opensm-subnet.lst' 'same cables "$site" opensm-subnet.lst' warning
check 'it tells the devices' 'diff <(plain "$site" | grep -a id=) <(plain opensm-subnet.lst | grep -a id=) && told opensm-subnet.lst' \
	'node MF0\S+ type=2 ports=41 guid=2c90300aa0100 device=d2f0 '
check "a far end's device id" 'head -1 opensm-subnet.lst >one && told one' \
	'node alpha mlx5_0 type=1 ports=1 guid=2c90300bb0010 device=101b '
try_pastes opensm-subnet.lst
try_wrapping opensm-subnet.lst
pasted 'a line for each end' 'sed "s/ } { / }\n{ /"'
pasted filled 'fmt -w 200'
check 'an old file' 'sed "s/ SPD=.*//" opensm-subnet.lst >old && told old' 'alpha mlx5_0/1 [^\n]* rate=4x\? state=4'
check 'a speed that opensm does not know is the best of the devices' \
	'sed "s/SPD=50/SPD=??/" opensm-subnet.lst >unknown && same cables "$site" unknown'
check 'a line cut short' 'sed "2s/NodeGUID.*//" opensm-subnet.lst >short && same told opensm-subnet.lst short' \
	'short:2: the line is damaged or cut short'

check 'SLtoVL tables' 'told opensm-subnet.lst opensm-sl2vl.dump' 'lanes MF0\S+/3 from 41 0123456701234567\n'
check 'the routing engine' 'told opensm-subnet.lst opensm.log' '^engine minhop\n'
check_told "ibdiagnet's SLtoVL tables and path SLs" 'told "$seeds/tables/lanes"' \
	'lanes S-\w+/1 from 2 0123456776543210\nlanes S-\w+/2 from 1 1{16}\n.*path H-\w+/1 to 3 sl=5\n'

check 'a cache' 'on_site ibnetdiscover --cache net.cache >/dev/null && exits 125 on net.cache true' \
	"net.cache: [^\\n]*'ibnetdiscover --load-cache net.cache'"
refused 'an ibdm file' ibdm.topo 'MTS3600 leaf\n   P1 -4x-10G-> MT26428 alpha P1' 'ibdm.topo: this is an ibdm topology'
check 'a line of the log' 'grep -m1 osm_vendor_bind: opensm.log >line && exits 125 on line true' 'line: this is a log of opensm'
check 'a log alone is not called healthy' 'exits 1 madlab check opensm.log' 'nothing to check' 'no findings'
check 'a list of nodes' 'on_site ibnodes >nodes && exits 125 on nodes true' 'a list of nodes, which has no cables'
