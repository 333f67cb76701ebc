# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash disable=SC2154,SC2034
# The rows that compare madlab with ibsim, tshark or ibdmchk. Each function takes "peer" or "madlab".

peer_rows=(round-trip ibnetdiscover ibqueryerrors opensm load summary filter fields tree json routes)

# configure_subnet RUNNER... runs opensm to SUBNET UP, with no cache from an earlier run.
configure_subnet() {
	rm -rf osm && mkdir osm || return
	OSM_CACHE_DIR=$PWD/osm OSM_TMP_DIR=$PWD/osm "$@" opensm -o -f "$PWD/osm/log" >&2 &&
		grep -q 'SUBNET UP' osm/log
}

# use_subnet SIDE has a working subnet of 2,000 hosts, which the command in $on joins.
use_subnet() {
	if [[ $1 == madlab ]]; then
		on=(madlab run --in "$fabric" --)
		use_fabric 2000
	else
		on=(ibsim-run)
		[[ $ibsim_pid ]] || { start_ibsim 2000 && configure_subnet ibsim-run; }
	fi
}

# A tool's own memory says nothing of the simulator's.
forget_memory() {
	sed -i 's/ .*/ 0/' "$samples"
}

versus_round_trip() {
	local seconds

	use_subnet "$1" && seconds=$("${on[@]}" bench-round-trip) && echo "$seconds 0" >>"$samples"
}

versus_ibnetdiscover() {
	use_subnet "$1" && timed "${on[@]}" ibnetdiscover && forget_memory
}

versus_ibqueryerrors() {
	use_subnet "$1" && timed_ibqueryerrors "${on[@]}" ibqueryerrors --skip-sl && forget_memory
}

versus_opensm() {
	if [[ $1 == madlab ]]; then
		stop_fabric
		use_fabric 2000 --cold && configure_subnet timed madlab run --in "$fabric" --
	else
		start_ibsim 2000 && configure_subnet timed ibsim-run
	fi && forget_memory
}

versus_load() {
	local dump start query=(smpquery -D nodeinfo "0,1")

	dump=$(topology 8192)
	if [[ $1 == madlab ]]; then
		timed madlab run -f "$dump" -- "${query[@]}"
		return
	fi
	start=$EPOCHREALTIME
	start_ibsim 8192 && ibsim-run "${query[@]}" >/dev/null || return
	awk -v start="$start" -v end="$EPOCHREALTIME" '/^VmHWM/ { print end - start, $2 }' \
		"/proc/$ibsim_pid/status" >>"$samples"
	stop_ibsim
}

# dissect_with SIDE TSHARK-OPTIONS MADLAB-OPTIONS
dissect_with() {
	local file options

	file=$(capture 274000) || return
	if [[ $1 == madlab ]]; then
		read -ra options <<<"$3"
		timed madlab dissect "${options[@]}" "$file"
	else
		read -ra options <<<"$2"
		timed tshark -n "${options[@]}" -r "$file"
	fi
}

versus_summary() {
	dissect_with "$1" '' ''
}

versus_filter() {
	local lid=$((seed % 2000 + 1))

	dissect_with "$1" "-Y infiniband.portinfo.lid==$lid" "-Y PortInfo.LID==$lid"
}

versus_fields() {
	dissect_with "$1" '-T fields -e infiniband.mad.transactionid -e infiniband.mad.attributeid' \
		'-T fields -e MAD.TransactionID -e MAD.AttributeID'
}

versus_tree() {
	dissect_with "$1" -V -V
}

versus_json() {
	dissect_with "$1" '-T ek' '-T json'
}

# Both read the dumps of the real opensm. ibdmchk's status says nothing, so its verdict is read.
versus_routes() {
	local cables=dumps/opensm-subnet.lst tables=dumps/opensm.fdbs

	if [[ ! -s $tables ]]; then
		mkdir -p dumps
		OSM_CACHE_DIR=$PWD/dumps OSM_TMP_DIR=$PWD/dumps madlab run --cold -f "$(topology 2000)" -- \
			opensm -o -D 0x43 -f "$PWD/dumps/log" --dump_files_dir "$PWD/dumps" >&2 || return
	fi
	if [[ $1 == madlab ]]; then
		timed madlab routes "$cables" "$tables"
		return
	fi
	bench-measure "$samples" ibdmchk -s "$cables" -f "$tables" -m dumps/opensm.mcfdbs >verdict.txt
	grep -q 'no credit loops found' verdict.txt
}
