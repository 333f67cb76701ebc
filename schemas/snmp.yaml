# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# SNMP tunnelling.

- header: SNMPHeader
  doc: The header of an SNMP tunnelling MAD.
  size: 64
  source: python-rdma codegen/iba_16_4.xml
  fields:
    - {name: RAddress, at: 448, bits: 32, type: hex}
    - {name: PayloadLength, at: 480, bits: 8, unit: bytes}
    - {name: SegmentNumber, at: 488, bits: 8}
    - {name: SourceLID, at: 496, bits: 16, type: lid}

- class: SNMP
  doc: SNMP tunnelling.
  id: 0x08
  served: false
  version: 1
  headers: [SNMPHeader]
  data-at: 64
  methods: Method

- attribute: CommunityInfo
  doc: The community's name.
  class: SNMP
  id: 0x0010
  size: 64
  source: python-rdma codegen/iba_16_4.xml
  fields:
    - {name: CommunityName, at: 0, bits: 512, type: string}

- attribute: PDUInfo
  doc: A segment of an SNMP message.
  class: SNMP
  id: 0x0011
  size: 192
  source: python-rdma codegen/iba_16_4.xml
  fields:
    - {name: PDUData, at: 0, bits: 1536, type: bytes}
