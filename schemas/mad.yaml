# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The headers and attributes that management classes share.

- enum: Method
  doc: The whole method byte. Bit 7 marks a response.
  values:
    0x01: Get
    0x02: Set
    0x03: Send
    0x05: Trap
    0x06: Report
    0x07: TrapRepress
    0x81: GetResp
    0x86: ReportResp

- enum: Status
  doc: The low byte of a status. The high byte belongs to the class.
  values:
    0x0000: OK
    0x0001: Busy
    0x0002: Redirect
    0x0004: BadVersion
    0x0008: UnsupportedMethod
    0x000c: UnsupportedAttribute
    0x001c: InvalidValue

- enum: MTU
  values: {1: "256", 2: "512", 3: "1024", 4: "2048", 5: "4096"}

- enum: Rate
  doc: The codes do not sort by rate.
  values:
    2: 2.5 Gb/s
    3: 10 Gb/s
    4: 30 Gb/s
    5: 5 Gb/s
    6: 20 Gb/s
    7: 40 Gb/s
    8: 60 Gb/s
    9: 80 Gb/s
    10: 120 Gb/s
    11: 14 Gb/s
    12: 56 Gb/s
    13: 112 Gb/s
    14: 168 Gb/s
    15: 25 Gb/s
    16: 100 Gb/s
    17: 200 Gb/s
    18: 300 Gb/s
    19: 28 Gb/s
    20: 50 Gb/s
    21: 400 Gb/s
    22: 600 Gb/s
    23: 800 Gb/s
    24: 1200 Gb/s
    # Linux include/rdma/ib_verbs.h, from "RDMA/core: Add new IB rate for XDR (8x) support"
    25: 1600 Gb/s

- header: MAD
  doc: The header of every management datagram.
  size: 24
  source: rdma-core libibmad/fields.c; Linux include/rdma/ib_mad.h
  fields:
    - {name: BaseVersion, at: 0, bits: 8, default: 1}
    - {name: MgmtClass, at: 8, bits: 8, type: hex}
    - {name: ClassVersion, at: 16, bits: 8, default: 1}
    - {name: Method, at: 24, bits: 8, enum: Method, default: 0x01}
    - {name: Status, at: 32, bits: 16, enum: Status, unless: {MgmtClass: [0x81]}}
    - {name: ClassSpecific, at: 48, bits: 16, type: hex, unless: {MgmtClass: [0x81]}}
    - {name: D, at: 32, bits: 1, when: {MgmtClass: [0x81]}, doc: Set on the way back}
    - {name: Status, at: 33, bits: 15, enum: Status, when: {MgmtClass: [0x81]}, handle: DirectedStatus}
    - {name: HopPointer, at: 48, bits: 8, when: {MgmtClass: [0x81]}}
    - {name: HopCount, at: 56, bits: 8, when: {MgmtClass: [0x81]}}
    - {name: TransactionID, at: 64, bits: 64, type: hex}
    - {name: AttributeID, at: 128, bits: 16, type: hex}
    - {name: AttributeModifier, at: 160, bits: 32, type: hex}

- enum: RMPPType
  values: {0: None, 1: Data, 2: Ack, 3: Stop, 4: Abort}

- flags: RMPPFlags
  bits: {0: Active, 1: First, 2: Last}

- enum: RMPPStatus
  values:
    0: Normal
    1: ResourcesExhausted
    118: TotalTimeTooLong
    119: InconsistentLength
    120: InconsistentFirstSegment
    121: BadType
    122: NewWindowLastTooSmall
    123: SegmentNumberTooBig
    124: IllegalStatus
    125: UnsupportedVersion
    126: TooManyRetries
    127: Unspecified

- header: RMPP
  doc: The header of the reliable multi-packet protocol.
  size: 36
  source: rdma-core libibmad/fields.c; Linux include/rdma/ib_mad.h
  fields:
    - {name: RMPPVersion, at: 192, bits: 8}
    - {name: RMPPType, at: 200, bits: 8, enum: RMPPType}
    - {name: RRespTime, at: 208, bits: 5}
    - {name: RMPPFlags, at: 213, bits: 3, flags: RMPPFlags}
    - {name: RMPPStatus, at: 216, bits: 8, enum: RMPPStatus}
    - {name: SegmentNumber, at: 224, bits: 32}
    - {name: PayloadLength, at: 256, bits: 32, unit: bytes, unless: {RMPPType: [2]}, doc: Counts from the end of this header in every segment}
    - {name: NewWindowLast, at: 256, bits: 32, when: {RMPPType: [2]}}

- attribute: ClassPortInfo
  doc: What a class's agent can do, and where its requests and traps go.
  class: all
  id: 0x0001
  per: end-port
  size: 72
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: BaseVersion, at: 0, bits: 8, default: 1}
    - {name: ClassVersion, at: 8, bits: 8, default: 1}
    - {name: CapabilityMask, at: 16, bits: 16, flags: ClassCapability, doc: The high byte belongs to the class}
    - {name: CapabilityMask2, at: 32, bits: 27, type: hex}
    - {name: RespTimeValue, at: 59, bits: 5, default: 18, doc: 4.096 us times 2 to this power}
    - {name: RedirectGID, at: 64, bits: 128, type: gid}
    - {name: RedirectTC, at: 192, bits: 8}
    - {name: RedirectSL, at: 200, bits: 4}
    - {name: RedirectFL, at: 204, bits: 20, type: hex}
    - {name: RedirectLID, at: 224, bits: 16, type: lid}
    - {name: RedirectP_Key, at: 240, bits: 16, type: hex}
    - {name: RedirectQP, at: 264, bits: 24}
    - {name: RedirectQ_Key, at: 288, bits: 32, type: hex}
    - {name: TrapGID, at: 320, bits: 128, type: gid, set: true}
    - {name: TrapTC, at: 448, bits: 8, set: true}
    - {name: TrapSL, at: 456, bits: 4, set: true}
    - {name: TrapFL, at: 460, bits: 20, type: hex, set: true}
    - {name: TrapLID, at: 480, bits: 16, type: lid, set: true}
    - {name: TrapP_Key, at: 496, bits: 16, type: hex, set: true}
    - {name: TrapHL, at: 512, bits: 8, set: true}
    - {name: TrapQP, at: 520, bits: 24, set: true}
    - {name: TrapQ_Key, at: 544, bits: 32, type: hex, set: true}

- flags: ClassCapability
  doc: The bits of ClassPortInfo.CapabilityMask that mean the same in every class.
  bits: {0: IsTrapSupported, 1: IsNoticeSupported, 2: IsCapabilityMask2Supported}

- enum: NoticeType
  values: {0: Fatal, 1: Urgent, 2: Security, 3: SubnetManagement, 4: Informational, 0x7f: Empty}

- enum: ProducerType
  values: {1: CA, 2: Switch, 3: Router, 4: ClassManager}

- enum: TrapNumber
  values:
    0: BadCC_Key
    64: GIDInService
    65: GIDOutOfService
    66: MulticastGroupCreated
    67: MulticastGroupDeleted
    68: Unpath
    69: Repath
    128: LinkStateChange
    129: LocalLinkIntegrity
    130: ExcessiveBufferOverrun
    131: FlowControlWatchdog
    144: LocalChange
    145: SystemImageGUIDChange
    256: BadM_Key
    257: BadP_Key
    258: BadQ_Key
    259: BadSwitchP_Key

- struct: Trap64
  doc: "The details of traps 64 to 67: a port or a multicast group came or went."
  size: 54
  source: opensm include/iba/ib_types.h
  fields:
    - {name: GID, at: 48, bits: 128, type: gid}

- struct: Trap68
  doc: "The details of traps 68 and 69: paths were lost or changed."
  size: 54
  source: Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: ComponentMask, at: 0, bits: 64, type: hex}
    - {name: WaitForRepath, at: 64, bits: 1}

- struct: Trap128
  doc: "The details of trap 128: a link of this switch changed state."
  size: 54
  source: opensm include/iba/ib_types.h
  fields:
    - {name: LID, at: 0, bits: 16, type: lid}

- struct: Trap129
  doc: "The details of traps 129 to 131: a port's errors reached their threshold."
  size: 54
  source: opensm include/iba/ib_types.h
  fields:
    - {name: LID, at: 16, bits: 16, type: lid}
    - {name: PortNum, at: 32, bits: 8}

- flags: LocalChange
  bits:
    0: NodeDescription
    1: LinkWidthEnabled
    2: LinkSpeedEnabled
    3: SMPriority
    4: HierarchyInfo
    5: CapabilityMask2

- struct: Trap144
  doc: "The details of trap 144: a port's capabilities or settings changed."
  size: 54
  source: opensm include/iba/ib_types.h; Linux include/rdma/ib_mad.h
  fields:
    - {name: LID, at: 16, bits: 16, type: lid}
    - {name: OtherLocalChanges, at: 47, bits: 1}
    - {name: CapabilityMask, at: 48, bits: 32, flags: PortCapability}
    - {name: ChangeFlags, at: 80, bits: 16, flags: LocalChange}
    - {name: CapabilityMask2, at: 96, bits: 16, flags: PortCapability2}

- struct: Trap145
  doc: "The details of trap 145: the system image GUID changed."
  size: 54
  source: opensm include/iba/ib_types.h
  fields:
    - {name: LID, at: 16, bits: 16, type: lid}
    - {name: SystemImageGUID, at: 48, bits: 64, type: guid}

- struct: Trap256
  doc: "The details of trap 256: an SMP came with a wrong M_Key."
  size: 54
  source: opensm include/iba/ib_types.h; Linux include/rdma/ib_mad.h
  fields:
    - {name: LID, at: 16, bits: 16, type: lid}
    - {name: DrSLID, at: 32, bits: 16, type: lid}
    - {name: Method, at: 48, bits: 8, enum: Method}
    - {name: AttributeID, at: 64, bits: 16, type: hex}
    - {name: AttributeModifier, at: 80, bits: 32, type: hex}
    - {name: M_Key, at: 112, bits: 64, type: key}
    - {name: DRNotice, at: 184, bits: 1}
    - {name: DRPathTruncated, at: 185, bits: 1}
    - {name: DRHopCount, at: 186, bits: 6}
    - {name: DRNoticeReturnPath, at: 192, bits: 8, count: 30}

- struct: Trap257
  doc: "The details of traps 257 and 258: a packet came with a wrong P_Key or Q_Key."
  size: 54
  source: opensm include/iba/ib_types.h; Linux include/rdma/ib_mad.h
  fields:
    - {name: LID1, at: 16, bits: 16, type: lid}
    - {name: LID2, at: 32, bits: 16, type: lid}
    - {name: Key, at: 48, bits: 32, type: hex}
    - {name: SL, at: 80, bits: 4}
    - {name: QP1, at: 88, bits: 24}
    - {name: QP2, at: 120, bits: 24}
    - {name: GID1, at: 144, bits: 128, type: gid}
    - {name: GID2, at: 272, bits: 128, type: gid}

- struct: Trap259
  doc: "The details of trap 259: a switch's external port saw a wrong P_Key."
  size: 54
  source: opensm include/iba/ib_types.h
  fields:
    - {name: DataValid, at: 0, bits: 16, type: hex}
    - {name: LID1, at: 16, bits: 16, type: lid}
    - {name: LID2, at: 32, bits: 16, type: lid}
    - {name: P_Key, at: 48, bits: 16, type: hex}
    - {name: SL, at: 64, bits: 4}
    - {name: QP1, at: 72, bits: 24}
    - {name: QP2, at: 104, bits: 24}
    - {name: GID1, at: 128, bits: 128, type: gid}
    - {name: GID2, at: 256, bits: 128, type: gid}
    - {name: SwitchLID, at: 384, bits: 16, type: lid}
    - {name: PortNum, at: 400, bits: 8}

- struct: TrapB_Key
  doc: "The details of trap 259 in the baseboard class: a MAD came with a wrong B_Key."
  size: 54
  source: opensm include/iba/ib_types.h
  fields:
    - {name: LID, at: 0, bits: 16, type: lid}
    - {name: Method, at: 16, bits: 8, enum: Method}
    - {name: AttributeID, at: 32, bits: 16, type: hex}
    - {name: AttributeModifier, at: 48, bits: 32, type: hex}
    - {name: QP, at: 88, bits: 24}
    - {name: B_Key, at: 112, bits: 64, type: key}
    - {name: GID, at: 176, bits: 128, type: gid}

- struct: TrapCC_Key
  doc: "The details of trap 0, which only congestion control sends: a MAD came with a wrong CC_Key."
  size: 54
  source: opensm include/iba/ib_types.h
  fields:
    - {name: SLID, at: 0, bits: 16, type: lid}
    - {name: Method, at: 16, bits: 8, enum: Method}
    - {name: AttributeID, at: 32, bits: 16, type: hex}
    - {name: AttributeModifier, at: 64, bits: 32, type: hex}
    - {name: QP, at: 104, bits: 24}
    - {name: CC_Key, at: 128, bits: 64, type: key}
    - {name: SGID, at: 192, bits: 128, type: gid}

- attribute: Notice
  doc: An event, sent as a Trap or a Report. An SMP has no room for IssuerGID.
  class: all
  id: 0x0002
  served: false
  size: 80
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: IsGeneric, at: 0, bits: 1, default: 1}
    - {name: Type, at: 1, bits: 7, enum: NoticeType, default: 4}
    - {name: ProducerType, at: 8, bits: 24, enum: ProducerType, default: 1, when: {IsGeneric: [1]}}
    - {name: TrapNumber, at: 32, bits: 16, enum: TrapNumber, default: 144, when: {IsGeneric: [1]}}
    - {name: VendorID, at: 8, bits: 24, type: hex, when: {IsGeneric: [0]}}
    - {name: DeviceID, at: 32, bits: 16, type: hex, when: {IsGeneric: [0]}}
    - {name: IssuerLID, at: 48, bits: 16, type: lid}
    - {name: NoticeToggle, at: 64, bits: 1}
    - {name: NoticeCount, at: 65, bits: 15}
    - {name: Trap64, at: 80, struct: Trap64, when: {TrapNumber: [64..67]}}
    - {name: Trap68, at: 80, struct: Trap68, when: {TrapNumber: [68..69]}}
    - {name: Trap128, at: 80, struct: Trap128, when: {TrapNumber: [128]}}
    - {name: Trap129, at: 80, struct: Trap129, when: {TrapNumber: [129..131]}}
    - {name: Trap144, at: 80, struct: Trap144, when: {TrapNumber: [144]}}
    - {name: Trap145, at: 80, struct: Trap145, when: {TrapNumber: [145]}}
    - {name: Trap256, at: 80, struct: Trap256, when: {TrapNumber: [256]}}
    - {name: Trap257, at: 80, struct: Trap257, when: {TrapNumber: [257..258]}}
    - {name: Trap259, at: 80, struct: Trap259, when: {TrapNumber: [259]}}
    - {name: TrapCC_Key, at: 80, struct: TrapCC_Key, when: {TrapNumber: [0]}}
    - {name: DataDetails, at: 80, bits: 432, type: bytes, unless: {TrapNumber: [0, 64..69, 128..131, 144..145, 256..259]}}
    - {name: IssuerGID, at: 512, bits: 128, type: gid}

- attribute: InformInfo
  doc: A subscription to events. All ones in a number stands for any.
  class: all
  id: 0x0003
  served: false
  size: 36
  source: opensm include/iba/ib_types.h
  fields:
    - {name: GID, at: 0, bits: 128, type: gid, component: 0}
    - {name: LIDRangeBegin, at: 128, bits: 16, type: lid, component: 1}
    - {name: LIDRangeEnd, at: 144, bits: 16, type: lid, component: 2}
    - {name: IsGeneric, at: 176, bits: 8, default: 1, component: 4}
    - {name: Subscribe, at: 184, bits: 8, component: 5}
    - {name: Type, at: 192, bits: 16, enum: NoticeType, component: 6}
    - {name: TrapNumber, at: 208, bits: 16, enum: TrapNumber, component: 7, doc: DeviceID if the notice is not generic}
    - {name: QPN, at: 224, bits: 24, component: 8}
    - {name: RespTimeValue, at: 251, bits: 5, component: 10}
    - {name: ProducerType, at: 264, bits: 24, enum: ProducerType, component: 12, doc: VendorID if the notice is not generic}

# Classes with no public attribute layouts.

- class: DevAdm
  doc: Device administration.
  id: 0x10
  served: false
  version: 1
  headers: [RMPP]
  data-at: 64
  rmpp: true
  methods: Method

- class: BootMgt
  doc: Boot management.
  id: 0x11
  served: false
  version: 1
  data-at: 64
  methods: Method

- class: BIS
  doc: The boot information service.
  id: 0x12
  served: false
  version: 1
  headers: [RMPP]
  data-at: 64
  rmpp: true
  methods: Method
