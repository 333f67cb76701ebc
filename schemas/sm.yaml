# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Subnet management: the packets (SMPs) that queue pair 0 carries.

- header: SMP
  doc: The header of a subnet management packet.
  size: 32
  source: rdma-core libibmad/fields.c; Linux include/rdma/ib_smi.h
  fields:
    - {name: M_Key, at: 192, bits: 64, type: key}

- header: DirectedRoute
  doc: The route of a directed SMP, on both sides of its data. Element 0 of a path is unused.
  size: 256
  source: rdma-core libibmad/fields.c; Linux include/rdma/ib_smi.h
  fields:
    - {name: DrSLID, at: 256, bits: 16, type: lid, default: 0xffff}
    - {name: DrDLID, at: 272, bits: 16, type: lid, default: 0xffff}
    - {name: InitialPath, at: 1024, bits: 8, count: 64}
    - {name: ReturnPath, at: 1536, bits: 8, count: 64}

- class: Subn
  doc: Subnet management, routed by LID.
  id: 0x01
  version: 1
  headers: [SMP]
  data-at: 64
  methods: Method

- class: SubnDirected
  doc: Subnet management, routed by a list of ports.
  id: 0x81
  version: 1
  headers: [SMP, DirectedRoute]
  data-at: 64
  methods: Method

- attribute: NodeDescription
  doc: A node's name, in UTF-8. It need not end with a zero byte.
  class: [Subn, SubnDirected]
  id: 0x0010
  size: 64
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: NodeString, at: 0, bits: 512, type: string, component: 0}

- enum: NodeType
  values: {1: CA, 2: Switch, 3: Router}

- attribute: NodeInfo
  doc: What a node is, and which of its ports the request came in by.
  class: [Subn, SubnDirected]
  id: 0x0011
  size: 40
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: BaseVersion, at: 0, bits: 8, default: 1, component: 0}
    - {name: ClassVersion, at: 8, bits: 8, default: 1, component: 1}
    - {name: NodeType, at: 16, bits: 8, enum: NodeType, default: 1, component: 2}
    - {name: NumPorts, at: 24, bits: 8, default: 1, component: 3}
    - {name: SystemImageGUID, at: 32, bits: 64, type: guid, component: 4}
    - {name: NodeGUID, at: 96, bits: 64, type: guid, component: 5}
    - {name: PortGUID, at: 160, bits: 64, type: guid, component: 6}
    - {name: PartitionCap, at: 224, bits: 16, default: 1, component: 7}
    - {name: DeviceID, at: 240, bits: 16, type: hex, component: 8}
    - {name: Revision, at: 256, bits: 32, type: hex, component: 9}
    - {name: LocalPortNum, at: 288, bits: 8, limit: NumPorts, default: 1, component: 10}
    - {name: VendorID, at: 296, bits: 24, type: hex, component: 11, doc: "An OUI, not a PCI vendor"}

- attribute: SwitchInfo
  doc: A switch's table sizes and forwarding settings.
  class: [Subn, SubnDirected]
  id: 0x0012
  nodes: switch
  size: 20
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: LinearFDBCap, at: 0, bits: 16}
    - {name: RandomFDBCap, at: 16, bits: 16}
    - {name: MulticastFDBCap, at: 32, bits: 16}
    - {name: LinearFDBTop, at: 48, bits: 16, type: lid, set: {max: 0xbfff}, limit: LinearFDBCap}
    - {name: DefaultPort, at: 64, bits: 8, set: true}
    - {name: DefaultMulticastPrimaryPort, at: 72, bits: 8, set: true}
    - {name: DefaultMulticastNotPrimaryPort, at: 80, bits: 8, set: true}
    - {name: LifeTimeValue, at: 88, bits: 5, set: true}
    - {name: PortStateChange, at: 93, bits: 1, set: one-clears}
    - {name: OptimizedSLtoVLMappingProgramming, at: 94, bits: 2}
    - {name: LIDsPerPort, at: 96, bits: 16}
    - {name: PartitionEnforcementCap, at: 112, bits: 16}
    - {name: InboundEnforcementCap, at: 128, bits: 1}
    - {name: OutboundEnforcementCap, at: 129, bits: 1}
    - {name: FilterRawInboundCap, at: 130, bits: 1}
    - {name: FilterRawOutboundCap, at: 131, bits: 1}
    - {name: EnhancedPort0, at: 132, bits: 1}
    - {name: MulticastFDBTop, at: 144, bits: 16, type: lid, set: true}

- attribute: GUIDInfo
  doc: A block of a port's GUIDs. The modifier is the block number.
  class: [Subn, SubnDirected]
  id: 0x0014
  per: end-port
  blocks: 32
  size: 64
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: GUID, at: 0, bits: 64, count: 8, type: guid, set: true, component: 0}

- flags: PortCapability
  doc: On a switch, port 0 holds the mask for every port.
  bits:
    1: IsSM
    2: IsNoticeSupported
    3: IsTrapSupported
    4: IsOptionalIPDSupported
    5: IsAutomaticMigrationSupported
    6: IsSLMappingSupported
    7: IsMKeyNVRAM
    8: IsPKeyNVRAM
    9: IsLedInfoSupported
    10: IsSMdisabled
    11: IsSystemImageGUIDSupported
    12: IsPKeySwitchExternalPortTrapSupported
    13: IsCableInfoSupported
    14: IsExtendedSpeedsSupported
    15: IsCapabilityMask2Supported
    16: IsCommunicationManagementSupported
    17: IsSNMPTunnelingSupported
    18: IsReinitSupported
    19: IsDeviceManagementSupported
    20: IsVendorClassSupported
    21: IsDRNoticeSupported
    22: IsCapabilityMaskNoticeSupported
    23: IsBootManagementSupported
    24: IsLinkRoundTripLatencySupported
    25: IsClientRegistrationSupported
    26: IsOtherLocalChangesNoticeSupported
    27: IsLinkSpeedWidthPairsTableSupported
    28: IsVendorSpecificMadsTableSupported
    29: IsMcastPKeyTrapSuppressionSupported
    30: IsMulticastFDBTopSupported
    31: IsHierarchyInfoSupported

- flags: PortCapability2
  bits:
    0: IsSetNodeDescriptionSupported
    1: IsPortInfoExtendedSupported
    2: IsVirtualizationSupported
    3: IsSwitchPortStateTableSupported
    4: IsLinkWidth2xSupported
    5: IsLinkSpeedHDRSupported
    6: IsMKeyProtectBitsExtSupported
    7: IsEnhancedTrap128Supported
    8: IsPartitionTopSupported
    9: IsEnhancedQoSArbiterSupported
    10: IsLinkSpeedNDRSupported
    11: IsExtendedSpeeds2Supported
    12: IsLinkSpeedXDRSupported

- flags: LinkWidth
  bits: {0: 1x, 1: 4x, 2: 8x, 3: 12x, 4: 2x}
  values: {255: AllSupported}

- flags: LinkSpeed
  bits: {0: SDR, 1: DDR, 2: QDR}
  values: {15: AllSupported}

- flags: LinkSpeedExt
  bits: {0: FDR, 1: EDR, 2: HDR, 3: NDR}
  values: {30: DisableAll, 31: AllSupported}

- flags: LinkSpeedExt2
  bits: {0: XDR}

- enum: PortState
  values: {0: NoChange, 1: Down, 2: Init, 3: Armed, 4: Active}

- enum: PortPhysicalState
  values:
    0: NoChange
    1: Sleep
    2: Polling
    3: Disabled
    4: Training
    5: LinkUp
    6: ErrorRecovery
    7: PhyTest

- enum: LinkDownDefaultState
  values: {0: NoChange, 1: Sleep, 2: Polling}

- enum: VLs
  doc: The data virtual lanes.
  values: {1: VL0, 2: VL0-1, 3: VL0-3, 4: VL0-7, 5: VL0-14}

- flags: InitType
  bits: {0: NoLoad, 1: PreserveContent, 2: PreservePresence, 3: DoNotResuscitate}

- struct: PortInfoModifier
  doc: The attribute modifier of PortInfo.
  size: 4
  source: opensm include/iba/ib_types.h; opensm opensm/osm_link_mgr.c
  fields:
    - {name: SMSupportsExtendedSpeeds, at: 0, bits: 1}
    - {name: PortNum, at: 1, bits: 31}

- attribute: PortInfo
  doc: >-
    A port's addresses, link and capabilities. The speed in use is the first that is not 0 of
    LinkSpeedExtActive2, LinkSpeedExtActive and LinkSpeedActive.
  class: [Subn, SubnDirected]
  id: 0x0015
  per: port
  size: 64
  source: >-
    rdma-core libibmad/fields.c; opensm include/iba/ib_types.h; Linux
    drivers/infiniband/hw/mlx5/mad.c
  fields:
    - {name: M_Key, at: 0, bits: 64, type: key, set: true, component: 0}
    - {name: GIDPrefix, at: 64, bits: 64, type: hex, default: 0xfe80000000000000, set: true, component: 1}
    - {name: LID, at: 128, bits: 16, type: lid, set: {min: 1, max: 0xbfff}, component: 2}
    - {name: MasterSMLID, at: 144, bits: 16, type: lid, set: {min: 1, max: 0xbfff}, component: 3}
    - {name: CapabilityMask, at: 160, bits: 32, flags: PortCapability, component: 4, match: mask}
    - {name: DiagCode, at: 192, bits: 16, type: hex, component: 5}
    - {name: M_KeyLeasePeriod, at: 208, bits: 16, unit: s, set: true, component: 6}
    - {name: LocalPortNum, at: 224, bits: 8, component: 7}
    - {name: LinkWidthEnabled, at: 232, bits: 8, flags: LinkWidth, limit: LinkWidthSupported, set: {keep: 0, all: 255, within: LinkWidthSupported}, component: 8}
    - {name: LinkWidthSupported, at: 240, bits: 8, flags: LinkWidth, component: 9}
    - {name: LinkWidthActive, at: 248, bits: 8, flags: LinkWidth, limit: LinkWidthSupported, component: 10}
    - {name: LinkSpeedSupported, at: 256, bits: 4, flags: LinkSpeed, component: 11}
    - {name: PortState, at: 260, bits: 4, enum: PortState, component: 12}
    - {name: PortPhysicalState, at: 264, bits: 4, enum: PortPhysicalState, component: 13}
    - {name: LinkDownDefaultState, at: 268, bits: 4, enum: LinkDownDefaultState, set: {keep: 0, max: 2}, component: 14}
    - {name: M_KeyProtectBits, at: 272, bits: 2, set: true, component: 15}
    - {name: LMC, at: 277, bits: 3, set: true, component: 17}
    - {name: LinkSpeedActive, at: 280, bits: 4, flags: LinkSpeed, limit: LinkSpeedSupported, component: 18}
    - {name: LinkSpeedEnabled, at: 284, bits: 4, flags: LinkSpeed, limit: LinkSpeedSupported, set: {keep: 0, all: 15, within: LinkSpeedSupported}, component: 19}
    - {name: NeighborMTU, at: 288, bits: 4, enum: MTU, limit: MTUCap, set: {min: 1, up-to: MTUCap}, component: 20}
    - {name: MasterSMSL, at: 292, bits: 4, set: true, component: 21}
    - {name: VLCap, at: 296, bits: 4, enum: VLs, component: 22}
    - {name: InitType, at: 300, bits: 4, flags: InitType, component: 23}
    - {name: VLHighLimit, at: 304, bits: 8, set: true, component: 24}
    - {name: VLArbitrationHighCap, at: 312, bits: 8, component: 25}
    - {name: VLArbitrationLowCap, at: 320, bits: 8, component: 26}
    - {name: InitTypeReply, at: 328, bits: 4, flags: InitType, set: true, component: 27, match: ignore}
    - {name: MTUCap, at: 332, bits: 4, enum: MTU, component: 28}
    - {name: VLStallCount, at: 336, bits: 3, set: true, component: 29}
    - {name: HOQLife, at: 339, bits: 5, set: true, component: 30}
    - {name: OperationalVLs, at: 344, bits: 4, enum: VLs, limit: VLCap, set: {keep: 0, up-to: VLCap}, component: 31}
    - {name: PartitionEnforcementInbound, at: 348, bits: 1, set: true, component: 32}
    - {name: PartitionEnforcementOutbound, at: 349, bits: 1, set: true, component: 33}
    - {name: FilterRawInbound, at: 350, bits: 1, set: true, component: 34}
    - {name: FilterRawOutbound, at: 351, bits: 1, set: true, component: 35}
    - {name: M_KeyViolations, at: 352, bits: 16, set: zero-clears, component: 36}
    - {name: P_KeyViolations, at: 368, bits: 16, set: zero-clears, component: 37}
    - {name: Q_KeyViolations, at: 384, bits: 16, set: zero-clears, component: 38}
    - {name: GUIDCap, at: 400, bits: 8, component: 39}
    - {name: ClientReregister, at: 408, bits: 1, valid-if: CapabilityMask.IsClientRegistrationSupported, set: true, component: 40, match: ignore}
    - {name: MulticastPKeyTrapSuppressionEnabled, at: 409, bits: 2, valid-if: CapabilityMask.IsMcastPKeyTrapSuppressionSupported, set: true, component: 41, match: ignore}
    - {name: SubnetTimeOut, at: 411, bits: 5, set: true, component: 42}
    - {name: RespTimeValue, at: 419, bits: 5, component: 44}
    - {name: LocalPhyErrors, at: 424, bits: 4, set: true, component: 45}
    - {name: OverrunErrors, at: 428, bits: 4, set: true, component: 46}
    - {name: MaxCreditHint, at: 432, bits: 16, component: 47, match: ignore}
    - {name: LinkSpeedExtActive2, at: 449, bits: 2, flags: LinkSpeedExt2, valid-if: CapabilityMask2.IsExtendedSpeeds2Supported, limit: LinkSpeedExtSupported2}
    - {name: LinkSpeedExtSupported2, at: 451, bits: 2, flags: LinkSpeedExt2, valid-if: CapabilityMask2.IsExtendedSpeeds2Supported}
    - {name: LinkSpeedExtEnabled2, at: 453, bits: 3, flags: LinkSpeedExt2, valid-if: CapabilityMask2.IsExtendedSpeeds2Supported, limit: LinkSpeedExtSupported2, set: {keep: 0, within: LinkSpeedExtSupported2}}
    - {name: LinkRoundTripLatency, at: 456, bits: 24, valid-if: CapabilityMask.IsLinkRoundTripLatencySupported, component: 49, match: ignore}
    - {name: CapabilityMask2, at: 480, bits: 16, flags: PortCapability2, valid-if: CapabilityMask.IsCapabilityMask2Supported, component: 50, match: mask}
    - {name: LinkSpeedExtActive, at: 496, bits: 4, flags: LinkSpeedExt, valid-if: CapabilityMask.IsExtendedSpeedsSupported, limit: LinkSpeedExtSupported, component: 51}
    - {name: LinkSpeedExtSupported, at: 500, bits: 4, flags: LinkSpeedExt, valid-if: CapabilityMask.IsExtendedSpeedsSupported, component: 52}
    - {name: LinkSpeedExtEnabled, at: 507, bits: 5, flags: LinkSpeedExt, valid-if: CapabilityMask.IsExtendedSpeedsSupported, limit: LinkSpeedExtSupported, set: {keep: 0, all: 31, none: 30, within: LinkSpeedExtSupported}, component: 54}

- struct: P_KeyTableModifier
  doc: The attribute modifier of P_KeyTable. Only a switch reads the port.
  size: 4
  source: opensm opensm/osm_pkey_rcv.c
  fields:
    - {name: PortNum, at: 0, bits: 16}
    - {name: BlockNum, at: 16, bits: 16}

- attribute: P_KeyTable
  doc: A block of a port's partition keys. The top bit of a key means full membership.
  class: [Subn, SubnDirected]
  id: 0x0016
  per: port
  blocks: 2048
  size: 64
  source: opensm include/iba/ib_types.h
  fields:
    - {name: P_Key, at: 0, bits: 16, count: 32, type: hex, set: true}

- struct: SLtoVLMappingTableModifier
  doc: The attribute modifier of SLtoVLMappingTable. Only a switch reads it.
  size: 4
  source: opensm opensm/osm_slvl_map_rcv.c
  fields:
    - {name: AllInputPorts, at: 14, bits: 1}
    - {name: AllOutputPorts, at: 15, bits: 1}
    - {name: InputPortNum, at: 16, bits: 8}
    - {name: OutputPortNum, at: 24, bits: 8}

- attribute: SLtoVLMappingTable
  doc: The virtual lane for each service level.
  class: [Subn, SubnDirected]
  id: 0x0017
  per: port
  size: 8
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: VL, at: 0, bits: 4, count: 16, set: true}

- struct: VLArbitrationTableModifier
  doc: >-
    The attribute modifier of VLArbitrationTable. Blocks 1 and 2 are of low priority, 3 and 4 of
    high.
  size: 4
  source: opensm opensm/osm_vl_arb_rcv.c
  fields:
    - {name: BlockNum, at: 0, bits: 16}
    - {name: PortNum, at: 16, bits: 16}

- attribute: VLArbitrationTable
  doc: "A block of a port's arbitration table: pairs of a lane and its weight."
  class: [Subn, SubnDirected]
  id: 0x0018
  per: port
  size: 64
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: VL, at: 4, bits: 4, count: 32, stride: 16, set: true}
    - {name: Weight, at: 8, bits: 8, count: 32, stride: 16, set: true}

- attribute: LinearForwardingTable
  doc: The output port for each of 64 LIDs, or 255 for none. The modifier is the block number.
  class: [Subn, SubnDirected]
  id: 0x0019
  nodes: switch
  blocks: 768
  size: 64
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: Port, at: 0, bits: 8, count: 64, set: true}

- struct: RandomForwardingEntry
  doc: One route of a RandomForwardingTable.
  size: 4
  source: python-rdma codegen/iba_14.xml; Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: LID, at: 0, bits: 16, type: lid, set: true}
    - {name: Valid, at: 16, bits: 1, set: true}
    - {name: LMC, at: 17, bits: 3, set: true}
    - {name: Port, at: 24, bits: 8, set: true}

- attribute: RandomForwardingTable
  doc: A block of routes in no order. The modifier is the block number.
  class: [Subn, SubnDirected]
  id: 0x001a
  nodes: switch
  blocks: 3072
  size: 64
  source: python-rdma codegen/iba_14.xml; Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: Entry, at: 0, count: 16, struct: RandomForwardingEntry}

- struct: MulticastForwardingTableModifier
  doc: The attribute modifier of MulticastForwardingTable.
  size: 4
  source: opensm include/iba/ib_types.h
  fields:
    - {name: Position, at: 0, bits: 4, doc: Which 16 ports the masks stand for}
    - {name: BlockNum, at: 23, bits: 9}

- attribute: MulticastForwardingTable
  doc: A mask of 16 output ports for each of 32 multicast LIDs.
  class: [Subn, SubnDirected]
  id: 0x001b
  nodes: switch
  blocks: 512
  size: 64
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: PortMask, at: 0, bits: 16, count: 32, type: hex, set: true}

- attribute: LinkSpeedWidthPairsTable
  doc: The widths that a set of ports supports at each speed.
  class: [Subn, SubnDirected]
  id: 0x001c
  needs: PortInfo.CapabilityMask.IsLinkSpeedWidthPairsTableSupported
  size: 64
  source: Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: NumTables, at: 0, bits: 8}
    - {name: PortMask, at: 8, bits: 256, type: bytes}
    - {name: WidthsAtSDR, at: 264, bits: 8, flags: LinkWidth}
    - {name: WidthsAtDDR, at: 272, bits: 8, flags: LinkWidth}
    - {name: WidthsAtQDR, at: 280, bits: 8, flags: LinkWidth}

- enum: SMState
  values: {0: NotActive, 1: Discovering, 2: Standby, 3: Master}

- enum: SMControl
  doc: The attribute modifier of a Set of SMInfo.
  values: {1: Handover, 2: Acknowledge, 3: Disable, 4: Standby, 5: Discover}

- attribute: SMInfo
  doc: A subnet manager's identity and state.
  class: [Subn, SubnDirected]
  id: 0x0020
  served: false
  size: 21
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: GUID, at: 0, bits: 64, type: guid, component: 0}
    - {name: SM_Key, at: 64, bits: 64, type: key, component: 1}
    - {name: ActCount, at: 128, bits: 32, component: 2}
    - {name: Priority, at: 160, bits: 4, component: 3}
    - {name: SMState, at: 164, bits: 4, enum: SMState, component: 4}

- attribute: VendorDiag
  doc: A vendor's diagnostic data. The sources disagree on whether the data starts at byte 2 or 4.
  class: [Subn, SubnDirected]
  id: 0x0030
  served: false
  size: 64
  source: python-rdma codegen/iba_14.xml; Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: NextIndex, at: 0, bits: 16}
    - {name: DiagData, at: 16, bits: 496, type: bytes}

- attribute: LedInfo
  doc: Whether the node's light is on.
  class: [Subn, SubnDirected]
  id: 0x0031
  needs: PortInfo.CapabilityMask.IsLedInfoSupported
  size: 4
  source: python-rdma codegen/iba_14.xml; Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: LedMask, at: 0, bits: 1, set: true}

- flags: PortExtendedCapability
  bits: {0: IsFECModeSupported}

- enum: FECMode
  doc: Forward error correction.
  values: {0: None, 1: FireCode, 2: RS-528, 3: LL-RS, 4: RS-544}

- flags: FECModes
  doc: A set of FECMode values.
  bits: {0: None, 1: FireCode, 2: RS-528, 3: LL-RS, 4: RS-544}

- attribute: PortInfoExtended
  doc: >-
    A port's forward error correction. The modifier is the port. libibmad misplaces the HDR and NDR
    masks.
  class: [Subn, SubnDirected]
  id: 0x0033
  per: port
  needs: PortInfo.CapabilityMask2.IsPortInfoExtendedSupported
  size: 64
  source: opensm include/iba/ib_types.h
  fields:
    - {name: CapabilityMask, at: 0, bits: 32, flags: PortExtendedCapability}
    - {name: FECModeActive, at: 32, bits: 16, enum: FECMode, valid-if: CapabilityMask.IsFECModeSupported}
    - {name: FDRFECModeSupported, at: 48, bits: 16, flags: FECModes, valid-if: CapabilityMask.IsFECModeSupported}
    - {name: FDRFECModeEnabled, at: 64, bits: 16, flags: FECModes, valid-if: CapabilityMask.IsFECModeSupported, limit: FDRFECModeSupported, set: {keep: 0, within: FDRFECModeSupported}}
    - {name: EDRFECModeSupported, at: 80, bits: 16, flags: FECModes, valid-if: CapabilityMask.IsFECModeSupported}
    - {name: EDRFECModeEnabled, at: 96, bits: 16, flags: FECModes, valid-if: CapabilityMask.IsFECModeSupported, limit: EDRFECModeSupported, set: {keep: 0, within: EDRFECModeSupported}}
    - {name: HDRFECModeSupported, at: 112, bits: 16, flags: FECModes, valid-if: CapabilityMask.IsFECModeSupported}
    - {name: HDRFECModeEnabled, at: 128, bits: 16, flags: FECModes, valid-if: CapabilityMask.IsFECModeSupported, limit: HDRFECModeSupported, set: {keep: 0, within: HDRFECModeSupported}}
    - {name: NDRFECModeSupported, at: 144, bits: 16, flags: FECModes, valid-if: CapabilityMask.IsFECModeSupported}
    - {name: NDRFECModeEnabled, at: 160, bits: 16, flags: FECModes, valid-if: CapabilityMask.IsFECModeSupported, limit: NDRFECModeSupported, set: {keep: 0, within: NDRFECModeSupported}}

- flags: MlnxLinkSpeed
  bits: {0: FDR10}

- attribute: MlnxExtPortInfo
  doc: Mellanox's FDR10 speed, which PortInfo shows as QDR. The modifier is the port.
  class: [Subn, SubnDirected]
  id: 0xff90
  per: port
  size: 64
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: StateChangeEnable, at: 24, bits: 8, type: hex, set: true}
    - {name: LinkSpeedSupported, at: 56, bits: 8, flags: MlnxLinkSpeed}
    - {name: LinkSpeedEnabled, at: 88, bits: 8, flags: MlnxLinkSpeed, limit: LinkSpeedSupported, set: {within: LinkSpeedSupported}}
    - {name: LinkSpeedActive, at: 120, bits: 8, flags: MlnxLinkSpeed, limit: LinkSpeedSupported}

# Known only by id.

- {attribute: VendorSpecificMadsTable, class: [Subn, SubnDirected], id: 0x001d}
- {attribute: HierarchyInfo, class: [Subn, SubnDirected], id: 0x001e}
- {attribute: CableInfo, class: [Subn, SubnDirected], id: 0x0032}
- {attribute: MlnxConfigSpaceAccessSMP, class: [Subn, SubnDirected], id: 0xff50}
- {attribute: MlnxRegisterAccessSMP, class: [Subn, SubnDirected], id: 0xff52}
