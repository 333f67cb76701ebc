#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# A user's fields with a sign or a scale, in every output, in filters and in the Wireshark plugin.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

cat >mine.yaml <<'END'
- attribute: Sensors
  class: [Subn, SubnDirected]
  id: 0xff42
  size: 40
  fields:
    - {name: Heat, at: 0, bits: 16, type: int, scale: 0.125, unit: °C, doc: 'A "quoted" \ note ]]'}
    - {name: Power, at: 16, bits: 16, type: int, scale: 0.01, unit: dBm, set: true}
    - {name: Skew, at: 35, bits: 5, type: int}
    - {name: Volts, at: 40, bits: 8, scale: 0.1}
    - {name: Limit, at: 48, bits: 16}
    - {name: Drift, at: 64, bits: 64, type: int}
    - {name: Fine, at: 128, bits: 32, type: int, scale: 0.123456789}
    - {name: Lane, at: 160, bits: 8, count: 4, type: int, scale: 0.5}
    - {name: Offset, at: 192, bits: 40, type: int}
    - {name: Tiny, at: 256, bits: 32, scale: 0.000000001}
END

mine() {
	madlab "$1" --schema mine.yaml "${@:2}"
}

mine encode -w c.pcap <<'END'
{"MAD": {"Method": "GetResp"}, "Sensors": {"Heat": -12.5, "Power": -0.07, "Skew": -16, "Volts": 3.3, "Drift": "-9223372036854775807", "Lane": [-64, 63.5], "Offset": -5}}
{"MAD": {"Method": "GetResp"}, "Sensors": {"Heat": 40.125, "Power": 2, "Skew": 15, "Limit": 40, "Drift": 1, "Tiny": 3e-9}}
END

check "encode writes two's complement" 'madlab dissect -c 1 -T json c.pcap | jq -r .payload' \
	'^ff9cfff9102100008000000000000001.{8}807f0000fffffffffb'
check "the summary" 'mine dissect c.pcap' 'Heat -12.5 °C, Power -0.07 dBm, Skew -16, Volts 3.3,'
check "the tree" 'mine dissect -V c.pcap' 'Heat: -12.5 °C\n.*Drift: -9223372036854775807\n.*Lane\[0..3\]: -64 63.5 0 0'
check "JSON" 'mine dissect -c 1 -T json c.pcap | jq -c ".Sensors | [.Heat, .Skew, .Drift, .Lane[0]]"' \
	'^\[-12.5,-16,"-9223372036854775807",-64\]'
check "CSV" 'mine dissect -T csv -e Sensors.Heat -e Sensors.Lane c.pcap' '\n-12.5,"-64,63.5,0,0"\n40.125,'
check "explain decodes raw bits" 'mine explain Sensors.Heat=0xff9c' '= -12.5 \(0xff9c\) °C'
check "query sets and shows one" \
	'madlab run --schema mine.yaml -- madlab query --schema mine.yaml lid:2 Sensors --set Power=-3.25' 'Power: -3.25 dBm'
for value in 0.1 4096 1e300 -12.5001; do
	check "encode does not round $value" \
		'exits 1 mine encode -w bad.pcap <<<"{\"Sensors\": {\"Heat\": $value}}"' 'from -4096 to 4095.875 in steps of 0.125'
done

awk 'BEGIN { srand(1); for (i = 0; i < 500; i++) {
	printf "{\"MAD\": {\"MgmtClass\": 1, \"Method\": 129, \"AttributeID\": 65346}, \"payload\": \""
	for (j = 0; j < 40; j++) printf "%02x", rand() * 256
	print "\"}" } }' | madlab encode -w random.pcap
check "any bits come back through JSON and jq" \
	'mine dissect -T json random.pcap | jq -c . | mine encode | cmp - random.pcap && mine dissect random.pcap' 'Heat -'

mine plugin >mine.lua
with_plugin() {
	tshark -X lua_script:mine.lua "$@" 2>&1 | grep -v '^Running as'
}

while read -r -u 7 frames filter; do
	check "$filter" 'mine dissect -Y "$filter" -e frame.number c.pcap | paste -sd,' "^$frames\n\$"
done 7<<'END'
1 Sensors.Heat < 0
2 Sensors.Heat > 40.1
1,2 Sensors.Heat > -5000
1,2 Sensors.Heat != 40.1
1 Sensors.Heat == 0xff9c && Sensors.Power == -0.07 && Sensors.Volts == 3.3
1 Sensors.Heat & 0x8000 && Sensors.Heat & 4 == 4
1 Sensors.Skew in {-16..-1} && Sensors.Lane[1] in {63.25..64}
2 Sensors.Drift > -9223372036854775807
1 Sensors.Drift < -9223372036854775806
2 Sensors.Heat > Sensors.Limit
1,2 Sensors.Limit > Sensors.Skew
END
check "a word is no number" 'exits 2 mine dissect -Y "Sensors.Heat > nan" c.pcap' 'takes a number'

check "the command and the build make one plugin" 'madlab plugin | cmp - "$BUILD_DIR/codec/madlab.lua"'
check "the plugin shows a user's fields" 'with_plugin -r c.pcap -O madlab' \
	'Heat: -12.5 °C\n.*Drift: -9223372036854775807\n.*\[1\] Lane: 63.5' 'Lua'
check "and filters by them, though the installed one is loaded first" \
	'tshark -X "lua_script:$BUILD_DIR/codec/madlab.lua" -X lua_script:mine.lua -r c.pcap -T fields -e madlab.mad.method \
		-Y "madlab.sensors.power == -0.07 && madlab.sensors.skew < 0" 2>&1 | grep -v "^Running as"' '^129\n$'
fields=(Heat Power Skew Volts Drift Lane Offset)
columns=("${fields[@]/#/-eSensors.}") names=("${fields[@],}")
check "it reads any bits as madlab does" 'with_plugin -r random.pcap -T fields "${names[@]/#/-emadlab.sensors.}" >theirs &&
	mine dissect "${columns[@]}" random.pcap | diff theirs - && wc -l <theirs' '^500\n'
