# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Subnet administration. Records lie AttributeOffset times 8 bytes apart, whatever their size.

- enum: SAMethod
  values:
    0x01: Get
    0x02: Set
    0x06: Report
    0x12: GetTable
    0x13: GetTraceTable
    0x14: GetMulti
    0x15: Delete
    0x81: GetResp
    0x86: ReportResp
    0x92: GetTableResp
    0x94: GetMultiResp
    0x95: DeleteResp

- enum: SAStatus
  doc: The high byte of the status.
  values:
    0: OK
    1: NoResources
    2: InvalidRequest
    3: NoRecords
    4: TooManyRecords
    5: InvalidGID
    6: InsufficientComponents
    7: Denied
    8: PrioritySuggested

- header: SA
  doc: The header of a subnet administration MAD.
  size: 56
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: SM_Key, at: 288, bits: 64, type: key}
    - {name: AttributeOffset, at: 352, bits: 16, doc: "The distance between records, in units of 8 bytes"}
    - {name: ComponentMask, at: 384, bits: 64, type: hex, doc: The fields of the record that a query compares}

- class: SubnAdm
  doc: Subnet administration.
  id: 0x03
  served: false
  version: 2
  headers: [RMPP, SA]
  data-at: 56
  rmpp: true
  methods: SAMethod
  statuses: SAStatus

- flags: SACapability
  doc: This class's bits of ClassPortInfo.CapabilityMask.
  bits:
    8: IsSubnetOptionalRecordsSupported
    9: IsUDMulticastSupported
    10: IsMultiPathSupported
    11: IsReinitSupported
    12: IsGIDScopedMultiPathSupported
    13: IsPortInfoCapMaskMatchSupported
    14: IsLinkSpeedWidthPairsRecordSupported
    15: IsPAServicesSupported

- flags: SACapability2
  doc: This class's bits of ClassPortInfo.CapabilityMask2.
  bits:
    0: IsUnpathRepathSupported
    1: IsQoSSupported
    2: IsReversePathPKeyMembershipSupported
    3: IsMulticastFDBTopSupported
    4: IsHierarchyInfoSupported
    5: IsAdditionalGUIDsSupported
    6: IsFullPortInfoRecordSupported
    7: IsExtendedSpeedsSupported
    8: IsMulticastServiceRecordSupported
    9: IsCableInfoRecordSupported
    10: IsPortInfoCapMask2MatchSupported
    11: IsPortInfoExtendedRecordSupported
    12: IsSendOnlyFullMemberSupported
    13: IsLinkWidth2xSupported
    15: IsLinkSpeedHDRSupported
    17: IsLinkSpeedNDRSupported

- enum: Selector
  doc: How a query compares an MTU, a rate or a lifetime.
  values: {0: GreaterThan, 1: LessThan, 2: Exactly, 3: Best}

- attribute: NodeRecord
  doc: An end port's node.
  class: SubnAdm
  id: 0x0011
  size: 108
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: LID, at: 0, bits: 16, type: lid, component: 0}
    - {name: NodeInfo, at: 32, struct: NodeInfo, component: 2}
    - {name: NodeDescription, at: 352, struct: NodeDescription, component: 14}

- struct: PortInfoRecordModifier
  doc: The attribute modifier of PortInfoRecord.
  size: 4
  source: opensm opensm/osm_sa_portinfo_record.c
  fields:
    - {name: MatchMaskBits, at: 0, bits: 1, doc: A capability mask matches if it has all the bits of the query's}

- flags: PortInfoRecordOptions
  bits: {7: ExtendedSpeeds}

- attribute: PortInfoRecord
  doc: A port of an adapter or of a switch.
  class: SubnAdm
  id: 0x0012
  size: 68
  source: opensm include/iba/ib_types.h; opensm opensm/osm_sa_portinfo_record.c
  fields:
    - {name: EndportLID, at: 0, bits: 16, type: lid, component: 0}
    - {name: PortNum, at: 16, bits: 8, component: 1}
    - {name: Options, at: 24, bits: 8, flags: PortInfoRecordOptions, component: 2, match: ignore}
    - {name: PortInfo, at: 32, struct: PortInfo, component: 3}

- attribute: SLtoVLMappingTableRecord
  doc: The SL to VL mapping between two ports.
  class: SubnAdm
  id: 0x0013
  size: 16
  source: opensm include/iba/ib_types.h
  fields:
    - {name: LID, at: 0, bits: 16, type: lid, component: 0}
    - {name: InputPortNum, at: 16, bits: 8, component: 1}
    - {name: OutputPortNum, at: 24, bits: 8, component: 2}
    - {name: SLtoVLMappingTable, at: 64, struct: SLtoVLMappingTable}

- attribute: SwitchInfoRecord
  doc: A switch.
  class: SubnAdm
  id: 0x0014
  size: 24
  source: opensm include/iba/ib_types.h
  fields:
    - {name: LID, at: 0, bits: 16, type: lid, component: 0}
    - {name: SwitchInfo, at: 32, struct: SwitchInfo}

- attribute: LinearForwardingTableRecord
  doc: A block of a switch's linear forwarding table.
  class: SubnAdm
  id: 0x0015
  size: 72
  source: opensm include/iba/ib_types.h
  fields:
    - {name: LID, at: 0, bits: 16, type: lid, component: 0}
    - {name: BlockNum, at: 16, bits: 16, component: 1}
    - {name: LinearForwardingTable, at: 64, struct: LinearForwardingTable}

- attribute: RandomForwardingTableRecord
  doc: A block of a switch's random forwarding table.
  class: SubnAdm
  id: 0x0016
  size: 72
  source: python-rdma codegen/iba_15.xml; Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: LID, at: 0, bits: 16, type: lid, component: 0}
    - {name: BlockNum, at: 16, bits: 16, component: 1}
    - {name: RandomForwardingTable, at: 64, struct: RandomForwardingTable}

- attribute: MulticastForwardingTableRecord
  doc: A block of a switch's multicast forwarding table.
  class: SubnAdm
  id: 0x0017
  size: 72
  source: opensm include/iba/ib_types.h; Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: LID, at: 0, bits: 16, type: lid, component: 0}
    - {name: Position, at: 16, bits: 4, component: 1}
    - {name: BlockNum, at: 23, bits: 9, component: 3}
    - {name: MulticastForwardingTable, at: 64, struct: MulticastForwardingTable}

- attribute: SMInfoRecord
  doc: A subnet manager.
  class: SubnAdm
  id: 0x0018
  size: 25
  source: opensm include/iba/ib_types.h
  fields:
    - {name: LID, at: 0, bits: 16, type: lid, component: 0}
    - {name: SMInfo, at: 32, struct: SMInfo, component: 2}

- attribute: LinkSpeedWidthPairsTableRecord
  doc: A node's table of the widths that it supports at each speed. The first 8 bytes are assumed to be as in GUIDInfoRecord.
  class: SubnAdm
  id: 0x0019
  size: 72
  source: Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: LID, at: 0, bits: 16, type: lid, component: 0}
    - {name: BlockNum, at: 16, bits: 8, component: 1}
    - {name: LinkSpeedWidthPairsTable, at: 64, struct: LinkSpeedWidthPairsTable}

- attribute: LinkRecord
  doc: One direction of a link.
  class: SubnAdm
  id: 0x0020
  size: 6
  source: opensm include/iba/ib_types.h
  fields:
    - {name: FromLID, at: 0, bits: 16, type: lid, component: 0}
    - {name: FromPort, at: 16, bits: 8, component: 1}
    - {name: ToPort, at: 24, bits: 8, component: 2}
    - {name: ToLID, at: 32, bits: 16, type: lid, component: 3}

- attribute: GUIDInfoRecord
  doc: A block of a port's GUIDs.
  class: SubnAdm
  id: 0x0030
  size: 72
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: LID, at: 0, bits: 16, type: lid, component: 0}
    - {name: BlockNum, at: 16, bits: 8, component: 1}
    - {name: GUIDInfo, at: 64, struct: GUIDInfo, component: 4}

- attribute: ServiceRecord
  doc: A service that a port offers.
  class: SubnAdm
  id: 0x0031
  size: 176
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: ServiceID, at: 0, bits: 64, type: hex, component: 0}
    - {name: ServiceGID, at: 64, bits: 128, type: gid, component: 1}
    - {name: ServiceP_Key, at: 192, bits: 16, type: hex, default: 0xffff, component: 2}
    - {name: ServiceLease, at: 224, bits: 32, unit: s, component: 4}
    - {name: ServiceKey, at: 256, bits: 64, count: 2, type: key, component: 5}
    - {name: ServiceName, at: 384, bits: 512, type: string, component: 6}
    - {name: ServiceData8, at: 896, bits: 8, count: 16, type: hex, component: 7}
    - {name: ServiceData16, at: 1024, bits: 16, count: 8, type: hex, component: 23}
    - {name: ServiceData32, at: 1152, bits: 32, count: 4, type: hex, component: 31}
    - {name: ServiceData64, at: 1280, bits: 64, count: 2, type: hex, component: 35}

- attribute: P_KeyTableRecord
  doc: A block of a port's partition keys.
  class: SubnAdm
  id: 0x0033
  size: 72
  source: opensm include/iba/ib_types.h
  fields:
    - {name: LID, at: 0, bits: 16, type: lid, component: 0}
    - {name: BlockNum, at: 16, bits: 16, component: 1}
    - {name: PortNum, at: 32, bits: 8, component: 2}
    - {name: P_KeyTable, at: 64, struct: P_KeyTable}

- attribute: PathRecord
  doc: What one port needs to reach another. ServiceID takes component mask bits 0 and 1.
  class: SubnAdm
  id: 0x0035
  size: 64
  source: opensm include/iba/ib_types.h
  fields:
    - {name: ServiceID, at: 0, bits: 64, type: hex, component: 0}
    - {name: DGID, at: 64, bits: 128, type: gid, component: 2}
    - {name: SGID, at: 192, bits: 128, type: gid, component: 3}
    - {name: DLID, at: 320, bits: 16, type: lid, component: 4}
    - {name: SLID, at: 336, bits: 16, type: lid, component: 5}
    - {name: RawTraffic, at: 352, bits: 1, component: 6}
    - {name: FlowLabel, at: 356, bits: 20, type: hex, component: 8}
    - {name: HopLimit, at: 376, bits: 8, component: 9}
    - {name: TClass, at: 384, bits: 8, component: 10}
    - {name: Reversible, at: 392, bits: 1, component: 11}
    - {name: NumbPath, at: 393, bits: 7, component: 12}
    - {name: P_Key, at: 400, bits: 16, type: hex, component: 13}
    - {name: QoSClass, at: 416, bits: 12, component: 14}
    - {name: SL, at: 428, bits: 4, component: 15}
    - {name: MTUSelector, at: 432, bits: 2, enum: Selector, component: 16}
    - {name: MTU, at: 434, bits: 6, enum: MTU, component: 17}
    - {name: RateSelector, at: 440, bits: 2, enum: Selector, component: 18}
    - {name: Rate, at: 442, bits: 6, enum: Rate, component: 19}
    - {name: PacketLifeTimeSelector, at: 448, bits: 2, enum: Selector, component: 20}
    - {name: PacketLifeTime, at: 450, bits: 6, component: 21}
    - {name: Preference, at: 456, bits: 8, component: 22}

- attribute: VLArbitrationTableRecord
  doc: A block of a port's arbitration table.
  class: SubnAdm
  id: 0x0036
  size: 72
  source: opensm include/iba/ib_types.h
  fields:
    - {name: LID, at: 0, bits: 16, type: lid, component: 0}
    - {name: OutputPortNum, at: 16, bits: 8, component: 1}
    - {name: BlockNum, at: 24, bits: 8, component: 2}
    - {name: VLArbitrationTable, at: 64, struct: VLArbitrationTable}

- flags: JoinState
  bits: {0: FullMember, 1: NonMember, 2: SendOnlyNonMember, 3: SendOnlyFullMember}

- enum: Scope
  values: {2: LinkLocal, 5: SiteLocal, 8: OrganizationLocal, 14: Global}

- attribute: MCMemberRecord
  doc: A port's membership of a multicast group.
  class: SubnAdm
  id: 0x0038
  size: 52
  source: >-
    rdma-core libibmad/fields.c; opensm include/iba/ib_types.h; rdma-core libibumad/umad_sa_mcm.h
  fields:
    - {name: MGID, at: 0, bits: 128, type: gid, component: 0}
    - {name: PortGID, at: 128, bits: 128, type: gid, component: 1}
    - {name: Q_Key, at: 256, bits: 32, type: hex, component: 2}
    - {name: MLID, at: 288, bits: 16, type: lid, component: 3}
    - {name: MTUSelector, at: 304, bits: 2, enum: Selector, component: 4}
    - {name: MTU, at: 306, bits: 6, enum: MTU, component: 5}
    - {name: TClass, at: 312, bits: 8, component: 6}
    - {name: P_Key, at: 320, bits: 16, type: hex, component: 7}
    - {name: RateSelector, at: 336, bits: 2, enum: Selector, component: 8}
    - {name: Rate, at: 338, bits: 6, enum: Rate, component: 9}
    - {name: PacketLifeTimeSelector, at: 344, bits: 2, enum: Selector, component: 10}
    - {name: PacketLifeTime, at: 346, bits: 6, component: 11}
    - {name: SL, at: 352, bits: 4, component: 12}
    - {name: FlowLabel, at: 356, bits: 20, type: hex, component: 13}
    - {name: HopLimit, at: 376, bits: 8, component: 14}
    - {name: Scope, at: 384, bits: 4, enum: Scope, component: 15}
    - {name: JoinState, at: 388, bits: 4, flags: JoinState, component: 16}
    - {name: ProxyJoin, at: 392, bits: 1, component: 17}

- attribute: TraceRecord
  doc: One node on a path.
  class: SubnAdm
  id: 0x0039
  size: 48
  source: python-rdma codegen/iba_15.xml; Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: GIDPrefix, at: 0, bits: 64, type: hex, component: 0}
    - {name: IDGeneration, at: 64, bits: 16, component: 1}
    - {name: NodeType, at: 88, bits: 8, enum: NodeType, component: 3}
    - {name: NodeID, at: 96, bits: 64, type: hex, component: 4}
    - {name: ChassisID, at: 160, bits: 64, type: hex, component: 5}
    - {name: EntryPortID, at: 224, bits: 64, type: hex, component: 6}
    - {name: ExitPortID, at: 288, bits: 64, type: hex, component: 7}
    - {name: EntryPort, at: 352, bits: 8, component: 8}
    - {name: ExitPort, at: 360, bits: 8, component: 9}

- attribute: MultiPathRecord
  doc: A query for paths between sets of ports. The source GIDs come first.
  class: SubnAdm
  id: 0x003a
  size: 200
  source: opensm include/iba/ib_types.h
  fields:
    - {name: RawTraffic, at: 0, bits: 1, component: 0}
    - {name: FlowLabel, at: 4, bits: 20, type: hex, component: 2}
    - {name: HopLimit, at: 24, bits: 8, component: 3}
    - {name: TClass, at: 32, bits: 8, component: 4}
    - {name: Reversible, at: 40, bits: 1, component: 5}
    - {name: NumbPath, at: 41, bits: 7, component: 6}
    - {name: P_Key, at: 48, bits: 16, type: hex, component: 7}
    - {name: QoSClass, at: 64, bits: 12, component: 8}
    - {name: SL, at: 76, bits: 4, component: 9}
    - {name: MTUSelector, at: 80, bits: 2, enum: Selector, component: 10}
    - {name: MTU, at: 82, bits: 6, enum: MTU, component: 11}
    - {name: RateSelector, at: 88, bits: 2, enum: Selector, component: 12}
    - {name: Rate, at: 90, bits: 6, enum: Rate, component: 13}
    - {name: PacketLifeTimeSelector, at: 96, bits: 2, enum: Selector, component: 14}
    - {name: PacketLifeTime, at: 98, bits: 6, component: 15}
    - {name: ServiceID8MSB, at: 104, bits: 8, type: hex, component: 16}
    - {name: IndependenceSelector, at: 112, bits: 2, component: 17}
    - {name: SGIDCount, at: 120, bits: 8, component: 19}
    - {name: DGIDCount, at: 128, bits: 8, component: 20}
    - {name: ServiceID56LSB, at: 136, bits: 56, type: hex, component: 21}
    - {name: SDGID, at: 192, bits: 128, count: 11, type: gid}

- attribute: ServiceAssociationRecord
  doc: The key that goes with a service's name.
  class: SubnAdm
  id: 0x003b
  size: 80
  source: python-rdma codegen/iba_15.xml; Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: ServiceKey, at: 0, bits: 64, count: 2, type: key, component: 0}
    - {name: ServiceName, at: 128, bits: 512, type: string, component: 1}

- attribute: PortInfoExtendedRecord
  doc: A port's forward error correction.
  class: SubnAdm
  id: 0x003e
  size: 68
  source: opensm include/iba/ib_types.h
  fields:
    - {name: EndportLID, at: 0, bits: 16, type: lid, component: 0}
    - {name: PortNum, at: 16, bits: 8, component: 1}
    - {name: Options, at: 24, bits: 8, type: hex, component: 2, match: ignore}
    - {name: PortInfoExtended, at: 32, struct: PortInfoExtended}

- attribute: InformInfoRecord
  doc: A subscription to events.
  class: SubnAdm
  id: 0x00f3
  size: 60
  source: opensm include/iba/ib_types.h
  fields:
    - {name: SubscriberGID, at: 0, bits: 128, type: gid, component: 0}
    - {name: Enum, at: 128, bits: 16, component: 1}
    - {name: InformInfo, at: 192, struct: InformInfo, component: 3}

# Known only by id.

- {attribute: HierarchyInfoRecord, class: SubnAdm, id: 0x003c}
- {attribute: CableInfoRecord, class: SubnAdm, id: 0x003d}
