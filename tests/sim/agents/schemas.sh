#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Attributes that only YAML describes, asked for by offset. The fabric is that of fabric.sh.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
PATH=$PATH:$BUILD_DIR/tests/sim/agents
topology=$SOURCE_DIR/tests/sim/agents/fabric.topo

ask() { madlab run --in lab -- ask "$@"; }
ok='status 0x0000\n'

# One attribute for each class. Its first byte is fixed, and its second can be set up to 9.
mapfile -t classes < <(sed -n 's/^- class: //p' "$SOURCE_DIR"/schemas/*.yaml)
for class in "${classes[@]}"; do
	served=
	grep -A 3 -hx -- "- class: $class" "$SOURCE_DIR"/schemas/*.yaml | grep -q 'served: false' &&
		served='served: true,'
	echo "- {attribute: New$class, class: $class, id: 0xfe01, data-at: 64, size: 2, $served fields: [
	    {name: A, at: 0, bits: 8, default: 0xa5}, {name: B, at: 8, bits: 8, set: {max: 9}}]}"
done | tr -d '\t' >each.yaml

cat >acme.yaml <<'END'
- {class: Acme, id: 0x40, oui: 0x123456, version: 3, headers: [RMPP, Vendor], data-at: 64, rmpp: true}
- {class: Other, id: 0x40, oui: 0x654321, headers: [RMPP, Vendor], data-at: 64, rmpp: true}
- {attribute: AcmeWord, class: Acme, id: 0, size: 1, fields: &byte [{name: V, at: 0, bits: 8, set: true}]}
- {attribute: OtherWord, class: Other, id: 0, size: 1, fields: *byte}
- {attribute: PerPort, class: Subn, id: 0xff10, per: port, size: 1, fields: *byte}
- {attribute: Table, class: CC, id: 0xff11, blocks: 3, size: 1, fields: *byte}
- {attribute: PortTable, class: Mlnx, id: 0xff12, per: port, blocks: 2, data-at: 64, size: 1, fields: *byte}
- {attribute: OfSwitches, class: Subn, id: 0xff13, nodes: [switch], size: 1, fields: *byte}
- {attribute: Unserved, class: Subn, id: 0xff14, served: false, size: 1, fields: *byte}
- {attribute: Needy, class: Subn, id: 0xff15, needs: PortInfo.CapabilityMask.IsLedInfoSupported, size: 1, fields: *byte}
- {attribute: TooLong, class: Subn, id: 0xff16, size: 65, fields: *byte}
- {attribute: InTwo, class: [Perf, CC], id: 0xff18, size: 1, fields: *byte}
- {attribute: CableInfo, class: Subn, id: 0x32, size: 1, fields: [{name: V, at: 0, bits: 8, default: 7}]}
- attribute: Optics
  class: Perf
  id: 0xff17
  size: 12
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16}
    - {name: LaserFaults, at: 32, bits: 16, select: {CounterSelect: 0}}
    - {name: Power, at: 48, bits: 16, type: int, scale: 0.01, default: -2.5}
    - {name: Floor, at: 64, bits: 8, type: int, set: {min: -40, max: 5}}
END

check 'a fabric takes schemas' "madlab up lab -f '$topology' -n admin --schema each.yaml --schema acme.yaml && madlab ls" lab

# answers CLASS sends a Set of 3, a Set of 10 and a Get to a switch that runs no manager.
answers() {
	local about id version oui header=()

	about=$(madlab explain "$1" | grep -m 1 -o 'Class 0x.*') || return
	id=$(grep -oP 'Class \K\w+' <<<"$about")
	[[ $1 != VendorLow ]] || id=0x0f
	version=$(grep -oP 'version \K\d+' <<<"$about")
	oui=$(grep -oP 'OUI 0x\K\w+' <<<"$about") && header=("37=$oui")
	if [[ $1 == SubnDirected ]]; then
		madlab run --in lab -- smpdump -D 0,1 0xfe01
		return
	fi
	header+=("2=0$version")
	ask 11 "$id" 2 0xfe01 "${header[@]}" 64=ff03 &&
		ask 11 "$id" 2 0xfe01 "${header[@]}" 64=ff0a &&
		ask 11 "$id" 1 0xfe01 "${header[@]}"
}

check_without_madlab 'the classes were found' 'echo "${classes[*]}"' 'Perf.*Subn.*Mlnx'
for class in "${classes[@]}"; do
	case $class in
	CM) check 'no Get reaches a CM' 'exits 1 ctl set leaf NewCM.B=1' 'does not hold' ;;
	SubnDirected) check "class $class" "answers $class" '^a500' ;;
	SubnAdm) check "class $class" "answers $class" "$ok.*status 0x001c\n.*$ok" ;;
	*) check "class $class" "answers $class" "${ok}a503.*status 0x001c\na503.*${ok}a503" ;;
	esac
done

acme=('2=03' '37=123456')
check "a vendor's class" 'ask 3 0x40 2 0 "${acme[@]}" 64=11 && ask 3 0x40 1 0 "${acme[@]}"' "${ok}11.*${ok}11"
check 'another OUI has its own' 'ask 3 0x40 1 0 37=654321' "${ok}00"
check 'an unknown OUI has none' 'ask 3 0x40 1 0 37=000001' 'status 0x000c'
check 'the version is checked' 'ask 3 0x40 1 0 37=123456' 'status 0x0004'
check 'the class has a ClassPortInfo' 'ask 3 0x40 1 1 "${acme[@]}"' "${ok}0103"
check 'a fault tells the OUIs apart' \
	'ctl fault ndr attr=AcmeWord status=0x1c && ask 3 0x40 1 0 "${acme[@]}" && ask 3 0x40 1 0 37=654321 &&
	ask 3 1 1 0x11' "status 0x001c.*$ok.*$ok"
check 'no device answers for ibping' '! madlab run --in lab -- ibping -t 20 -c 1 4 | grep Pong && ask 4 0x32 1 0 37=001405' 'status 0x000c'
background madlab run --in lab -n hdr -- ibping -S
check 'its server does' "eventually 'madlab run --in lab -- ibping -t 100 -c 1 4 | grep Pong'"
check 'and a program comes before the device' 'ask 4 0x32 1 0xfe01 37=001405' 'status' '\na50'

check 'per port' 'ctl set leaf/2 PerPort.V=5 && ask 11 1 1 0xff10 23=02 && ask 11 1 1 0xff10 23=03' "${ok}05.*${ok}00"
check 'no such port' 'ask 11 1 1 0xff10 23=63' 'status 0x001c'
check 'per block' 'ask 3 0x21 2 0xff11 23=02 64=09 && ctl get ndr "Table[2].V" Table.V' '\n9\n0\n$'
check 'no such block' 'ask 3 0x21 1 0xff11 23=03 && exits 1 ctl set ndr "Table[3].V=1"' 'status 0x001c.*no such block'
check 'per port and block' 'ctl set leaf/4 "PortTable[1].V=6" && ask 11 0xa 1 0xff12 20=00040001' "${ok}06"
check 'one copy for two classes' 'ctl set ndr InTwo.V=2 && ask 3 4 1 0xff18 && ask 3 0x21 1 0xff18' "${ok}02.*${ok}02"
check 'one copy for the ports of an adapter' \
	'echo "nodes: {a: {device: connectx-3}}" >two.yaml &&
	madlab run -f two.yaml --schema acme.yaml --set a/2:InTwo.V=2 -- madlab ctl get a/1 InTwo.V' '^2\n$'
check 'by node type' 'ask 11 1 1 0xff13 && ask 3 1 1 0xff13' "$ok.*status 0x000c"
check 'not served' 'ask 11 1 1 0xff14 && ask 11 1 1 0xff16' 'status 0x000c.*status 0x000c'
check 'a capability' 'ask 6 1 1 0xff15 && exits 1 ctl set edr Needy.V=1 &&
	ctl set edr PortInfo.CapabilityMask=0x08104248 Needy.V=1 && ask 6 1 1 0xff15' \
	"status 0x000c.*lacks PortInfo.CapabilityMask.IsLedInfoSupported.*${ok}01"
check 'a port that claims the pairs table has one' 'ask 6 1 1 0x1c' "${ok}01(00){31}02030303"
check 'a layout for a known id' 'ask 3 1 1 0x32 && ask 3 1 2 0x32' "${ok}07.*status 0x000c"
check 'counters beside other fields' \
	'ctl set leaf/2 Optics.LaserFaults=3 && ask 11 4 1 0xff17 65=02 && ask 11 4 2 0xff17 65=020001 72=d8' \
	"${ok}000200000003ff0600.*${ok}000200010000ff06d8"
check 'a signed range' 'ask 11 4 2 0xff17 65=02 72=d7 && ask 11 4 2 0xff17 65=02 72=06 && ctl get leaf/2 Optics.Floor' \
	'status 0x001c.*status 0x001c.*\n-40\n'

for setting in 'leaf Unserved.V' 'leaf TooLong.V' 'ndr OfSwitches.V' 'ndr VendorDiag.NextIndex' \
	'ndr SwitchCongestionSetting.Threshold' 'ndr Timestamp.Timestamp' 'ndr P_KeyTable.P_Key[4000]' \
	'leaf/1 PortCounters.PortSelect' 'leaf/1 PortInfo.LocalPortNum' 'leaf RandomForwardingTable.Entry[0].LID'; do
	check "no MAD reads $setting" "exits 1 ctl set ${setting% *} '${setting#* }=1'" 'MAD|does not hold'
done
check 'nor may it be read' 'exits 1 ctl get ndr OfSwitches.V' 'ndr has no OfSwitches'
check 'nor set from the start' 'exits 125 madlab run --set hdr1:VendorDiag.NextIndex=1 -- true' 'does not hold'
echo 'nodes: {a: {VendorDiag.NextIndex: 1}}' >stored.yaml
check 'but a file that has one opens' 'madlab run -f stored.yaml -- true' 'stored.yaml:1: .*does not hold'

ctl set leaf/3 Optics.Power=-17.25 Optics.LaserFaults=8
mkdir elsewhere
check 'show yaml loads as the same fabric' \
	'ctl show yaml >elsewhere/shown.yaml && madlab run -f elsewhere/shown.yaml -- madlab ctl show yaml |
	diff elsewhere/shown.yaml - && madlab run -f elsewhere/shown.yaml -- sh -c "madlab ctl get leaf/3 Optics.Power Optics.LaserFaults &&
	madlab ctl get ndr Table[2].V AcmeWord.V OtherWord.V"' '^-17.25\n8\n9\n17\n0\n$'
printf 'schemas: [../acme.yaml]\nnodes: {a: {AcmeWord.V: 4}}\n' >elsewhere/relative.yaml
check 'a schema is found from its fabric file, and loaded once' \
	'madlab run -f elsewhere/relative.yaml --schema acme.yaml -- madlab ctl get a AcmeWord.V' '^4\n$'
echo 'schemas: [gone.yaml]' >>stored.yaml
check 'a missing one is named' 'exits 125 madlab run -f stored.yaml -- true' 'stored.yaml:2: gone.yaml: No such'
check 'the fabric outlives the file' 'mv acme.yaml moved.yaml && madlab run --in lab -- madlab explain Optics' 'LaserFaults'
check 'a script knows the attributes' 'echo "0s set leaf/2 PerPort.V=8" >script && ctl script script && ctl get leaf/2 PerPort.V' '8\n$'
check 'a fabric that is up takes no more' 'exits 125 madlab run --in lab --schema each.yaml -- true' '--schema is for a new fabric'
check 'a capture spares a schema' 'exits 125 madlab run --schema each.yaml --capture each.yaml -- true && grep -q NewPerf each.yaml'
check 'the mutator is told' 'madlab run --schema each.yaml -- printenv MADLAB_SCHEMA' '/each.yaml\n'
stop_background
madlab down lab
