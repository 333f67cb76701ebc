# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# What may stand between the start of a capture record and an InfiniBand packet.

- enum: ERFType
  values: {2: Ethernet, 21: InfiniBand, 25: InfiniBandLink}

- struct: ERF
  doc: The header of an Extensible Record Format record.
  size: 16
  source: Wireshark wiretap/erf_record.h
  fields:
    - {name: Timestamp, at: 0, bits: 64, type: bytes, doc: Little-endian seconds in 32.32 fixed point}
    - {name: More, at: 64, bits: 1, doc: An extension header follows}
    - {name: Type, at: 65, bits: 7, enum: ERFType, default: 21}
    - {name: Flags, at: 72, bits: 8, type: hex, default: 4}
    - {name: RecordLength, at: 80, bits: 16, unit: bytes}
    - {name: LossCount, at: 96, bits: 16}
    - {name: WireLength, at: 112, bits: 16, unit: bytes}

- struct: ERFExtension
  doc: One of a chain of headers after the ERF header.
  size: 8
  source: Wireshark wiretap/erf_record.h
  fields:
    - {name: More, at: 0, bits: 1}
    - {name: Type, at: 1, bits: 7}
    - {name: Data, at: 8, bits: 56, type: hex}

- struct: ERFEthernet
  doc: What precedes the frame in an ERF Ethernet record.
  size: 2
  source: Wireshark wiretap/erf_record.h
  fields:
    - {name: Offset, at: 0, bits: 8}

- enum: EtherType
  values:
    0x0800: IPv4
    0x22eb: ERSPAN3
    0x6558: Bridged
    0x8100: VLAN
    0x86dd: IPv6
    0x88a8: QinQ
    0x88be: ERSPAN2
    0x8915: RoCE
    0x9100: VLAN9100
    0x9200: VLAN9200

- enum: IPProtocol
  values:
    0: HopByHop
    4: IPv4
    17: UDP
    27: IBA
    41: IPv6
    43: Routing
    44: Fragment
    47: GRE
    60: DestinationOptions

- enum: UDPPort
  values: {4789: VXLAN, 4791: RoCE, 8472: LinuxVXLAN}

- struct: Ethernet
  doc: An Ethernet II header.
  size: 14
  source: Linux include/uapi/linux/if_ether.h
  fields:
    - {name: Destination, at: 0, bits: 48, type: hex}
    - {name: Source, at: 48, bits: 48, type: hex}
    - {name: EtherType, at: 96, bits: 16, enum: EtherType}

- struct: VLAN
  doc: An 802.1Q tag, from after the EtherType that announces it.
  size: 4
  source: Linux include/linux/if_vlan.h
  fields:
    - {name: Priority, at: 0, bits: 3}
    - {name: DropEligible, at: 3, bits: 1}
    - {name: ID, at: 4, bits: 12}
    - {name: EtherType, at: 16, bits: 16, enum: EtherType}

- struct: LinuxCooked
  doc: The header of link type 113.
  size: 16
  source: libpcap pcap/sll.h
  fields:
    - {name: PacketType, at: 0, bits: 16}
    - {name: HardwareType, at: 16, bits: 16}
    - {name: AddressLength, at: 32, bits: 16}
    - {name: Address, at: 48, bits: 64, type: bytes}
    - {name: EtherType, at: 112, bits: 16, enum: EtherType}

- struct: LinuxCooked2
  doc: The header of link type 276.
  size: 20
  source: libpcap pcap/sll.h
  fields:
    - {name: EtherType, at: 0, bits: 16, enum: EtherType}
    - {name: Interface, at: 32, bits: 32}
    - {name: HardwareType, at: 64, bits: 16}
    - {name: PacketType, at: 80, bits: 8}
    - {name: AddressLength, at: 88, bits: 8}
    - {name: Address, at: 96, bits: 64, type: bytes}

- struct: IPv4
  doc: An IPv4 header without options.
  size: 20
  source: Linux include/uapi/linux/ip.h
  fields:
    - {name: Version, at: 0, bits: 4, default: 4}
    - {name: HeaderLength, at: 4, bits: 4, unit: words, default: 5}
    - {name: TOS, at: 8, bits: 8, type: hex}
    - {name: TotalLength, at: 16, bits: 16, unit: bytes}
    - {name: ID, at: 32, bits: 16, type: hex}
    - {name: DontFragment, at: 49, bits: 1}
    - {name: MoreFragments, at: 50, bits: 1}
    - {name: FragmentOffset, at: 51, bits: 13}
    - {name: TTL, at: 64, bits: 8, default: 64}
    - {name: Protocol, at: 72, bits: 8, enum: IPProtocol, default: 17}
    - {name: Checksum, at: 80, bits: 16, type: hex}
    - {name: Source, at: 96, bits: 32, type: hex}
    - {name: Destination, at: 128, bits: 32, type: hex}

- struct: IPv6
  doc: An IPv6 header.
  size: 40
  source: Linux include/uapi/linux/ipv6.h
  fields:
    - {name: Version, at: 0, bits: 4, default: 6}
    - {name: TrafficClass, at: 4, bits: 8, type: hex}
    - {name: FlowLabel, at: 12, bits: 20, type: hex}
    - {name: PayloadLength, at: 32, bits: 16, unit: bytes}
    - {name: NextHeader, at: 48, bits: 8, enum: IPProtocol, default: 17}
    - {name: HopLimit, at: 56, bits: 8, default: 64}
    - {name: Source, at: 64, bits: 128, type: ip}
    - {name: Destination, at: 192, bits: 128, type: ip}

- struct: IPv6Extension
  doc: The start of a hop-by-hop, routing or destination options header.
  size: 8
  source: Linux include/uapi/linux/ipv6.h
  fields:
    - {name: NextHeader, at: 0, bits: 8, enum: IPProtocol}
    - {name: Length, at: 8, bits: 8, doc: "In units of 8 bytes, without the first 8"}

- struct: UDP
  doc: A UDP header.
  size: 8
  source: Linux include/uapi/linux/udp.h
  fields:
    - {name: SourcePort, at: 0, bits: 16}
    - {name: DestinationPort, at: 16, bits: 16, enum: UDPPort, default: 4791}
    - {name: Length, at: 32, bits: 16, unit: bytes}
    - {name: Checksum, at: 48, bits: 16, type: hex}

- struct: GRE
  doc: A GRE header. A checksum, a key and a sequence number each add 4 bytes.
  size: 4
  source: Linux include/uapi/linux/if_tunnel.h
  fields:
    - {name: HasChecksum, at: 0, bits: 1}
    - {name: HasRouting, at: 1, bits: 1}
    - {name: HasKey, at: 2, bits: 1}
    - {name: HasSequence, at: 3, bits: 1}
    - {name: Version, at: 13, bits: 3}
    - {name: EtherType, at: 16, bits: 16, enum: EtherType}

- struct: ERSPAN2
  doc: An ERSPAN type II header. Type I, whose GRE header has no sequence number, has none.
  size: 8
  source: tcpdump print-erspan.c
  fields:
    - {name: Version, at: 0, bits: 4, default: 1}
    - {name: VLAN, at: 4, bits: 12}
    - {name: COS, at: 16, bits: 3}
    - {name: Encapsulation, at: 19, bits: 2}
    - {name: Truncated, at: 21, bits: 1}
    - {name: SessionID, at: 22, bits: 10}
    - {name: Index, at: 44, bits: 20}

- struct: ERSPAN3
  doc: An ERSPAN type III header.
  size: 12
  source: tcpdump print-erspan.c
  fields:
    - {name: Version, at: 0, bits: 4, default: 2}
    - {name: VLAN, at: 4, bits: 12}
    - {name: COS, at: 16, bits: 3}
    - {name: BadShortOversized, at: 19, bits: 2}
    - {name: Truncated, at: 21, bits: 1}
    - {name: SessionID, at: 22, bits: 10}
    - {name: Timestamp, at: 32, bits: 32}
    - {name: SecurityGroupTag, at: 64, bits: 16}
    - {name: IsPDU, at: 80, bits: 1}
    - {name: FrameType, at: 81, bits: 5}
    - {name: HardwareID, at: 86, bits: 6}
    - {name: Direction, at: 92, bits: 1}
    - {name: Granularity, at: 93, bits: 2}
    - {name: HasPlatform, at: 95, bits: 1, doc: An ERSPANPlatform follows}

- struct: ERSPANPlatform
  doc: The optional subheader of ERSPAN type III.
  size: 8
  source: tcpdump print-erspan.c
  fields:
    - {name: PlatformID, at: 0, bits: 6}
    - {name: Information, at: 6, bits: 58, type: hex}

- struct: VXLAN
  doc: A VXLAN header, which an Ethernet frame follows.
  size: 8
  source: Linux include/net/vxlan.h
  fields:
    - {name: Flags, at: 0, bits: 8, type: hex, default: 0x08}
    - {name: VNI, at: 32, bits: 24}
