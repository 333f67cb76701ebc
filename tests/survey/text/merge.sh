#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Several sources of one subnet.
# shellcheck source=tests/survey/text/lib.sh
. "$SOURCE_DIR/tests/survey/text/lib.sh"

nodes_in() { told "$@" | grep ^node; }

run_opensm
on_site ibnetdiscover >net
on_site iblinkinfo >links
on_site iblinkinfo --switches-only >switches

check 'by GUID, in either order' 'diff <(nodes_in net links) <(nodes_in links net) && nodes_in net links | wc -l' '^5\n$'
check 'a guessed GUID yields to a told one' \
	'sed "/^caguid/s/bb0010/cc0000/" net >odd && nodes_in odd links && nodes_in links odd' \
	'(node alpha mlx5_0 [^\n]*guid=2c90300cc0000 .*){2}' bb0010
check 'by LID and description' 'sed "/ 6  *2\[/d" switches >some && diff <(nodes_in net some) <(nodes_in net) && nodes_in net' alpha
check "both ports of an adapter, which that source takes for two" 'diff <(nodes_in net switches) <(nodes_in net) && nodes_in net' alpha
check 'and in the other order' 'nodes_in switches net | grep -c HCA-1' '^2\n$'
check 'a replaced adapter is another node' 'sed "s/bb001/dd001/" links >replaced && told net replaced' \
	'alpha mlx5_0/1 guid=2c90300bb0011 lid=3 rate[^\n]*\nport alpha mlx5_0/1 guid=2c90300dd0011 lid=3 peer='
check 'the later rate counts' 'sed "s/53.125/25.78125/" links >slower && told net slower && told slower net' \
	'alpha mlx5_0/1 [^\n]*rate=4xEDR.*alpha mlx5_0/1 [^\n]*rate=4xHDR'
check 'a port that has gone down loses its cable' \
	'on_site sh -c "madlab ctl link beta/1 down; iblinkinfo" >down && told net down' 'U1/2 state=1/2\n'
check 'and has it again in a later dump' 'told down net' 'U1/2 peer=localhost HCA-1/1 rate=4xEDR\n'
check 'tables join their switch' 'diff <(nodes_in fts net) <(nodes_in net) && told fts net' 'route MF0\S+ 3-3 1\n'
check_lacks 'a log gives all that it holds' \
	'for file in fts net opensm-subnet.lst links; do echo "\$ cat $file"; cat $file; done >log &&
	told fts net opensm-subnet.lst links >want && told log | diff want -' warning
check_lacks 'each format from its own host' \
	'(sed "s/^/a: /" net; sed "s/^/b: /" links; cat fts) >log && told net links fts >want && told log | diff want -' warning
check 'a warning names the line of the log' 'test -s fts && (cat fts links; echo "Switch 2 \"a\""; echo "[1] \"b\"[1]") >log && told log' \
	"log:$(($(cat fts links | wc -l) + 2)): a/1 links to b"
