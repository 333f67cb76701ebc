# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Congestion control.

- header: CCHeader
  doc: The header of a congestion control MAD.
  size: 32
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: CC_Key, at: 192, bits: 64, type: key}

- class: CC
  doc: Congestion control.
  id: 0x21
  version: 2
  headers: [CCHeader]
  data-at: 64
  methods: Method

- attribute: CongestionInfo
  doc: What a node's congestion control can do. opensm takes the second byte as reserved.
  class: CC
  id: 0x0011
  per: end-port
  size: 4
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: CongestionInfo, at: 0, bits: 16, type: hex}
    - {name: ControlTableCap, at: 16, bits: 8, doc: In blocks of 64 entries}

- attribute: CongestionKeyInfo
  doc: The key that guards a node's congestion settings.
  class: CC
  id: 0x0012
  per: end-port
  size: 16
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: CC_Key, at: 0, bits: 64, type: key, set: true}
    - {name: CC_KeyProtectBit, at: 64, bits: 1, set: true}
    - {name: CC_KeyLeasePeriod, at: 80, bits: 16, unit: s, set: true}
    - {name: CC_KeyViolations, at: 96, bits: 16, set: zero-clears}

- enum: CongestionLogType
  values: {1: Switch, 2: CA}

- struct: SwitchCongestionEvent
  doc: A packet that a switch marked.
  size: 12
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: SLID, at: 0, bits: 16, type: lid}
    - {name: DLID, at: 16, bits: 16, type: lid}
    - {name: SL, at: 32, bits: 4}
    - {name: Timestamp, at: 64, bits: 32}

- struct: CACongestionEvent
  doc: >-
    A flow that reached its threshold. opensm puts SL and ServiceType a word later, and RemoteLID in
    the place of LocalLID.
  size: 16
  source: rdma-core libibmad/fields.c
  fields:
    - {name: LocalQP, at: 0, bits: 24}
    - {name: SL, at: 24, bits: 4}
    - {name: ServiceType, at: 28, bits: 4}
    - {name: RemoteQP, at: 32, bits: 24}
    - {name: LocalLID, at: 64, bits: 16, type: lid}
    - {name: RemoteLID, at: 80, bits: 16, type: lid}
    - {name: Timestamp, at: 96, bits: 32}

- attribute: CongestionLog
  doc: A node's latest congestion events.
  class: CC
  id: 0x0013
  size: 220
  data-at: 32
  source: rdma-core libibmad/fields.c; rdma-core infiniband-diags/ibccquery.c
  fields:
    - {name: LogType, at: 0, bits: 8, enum: CongestionLogType, default: 1}
    - {name: CongestionFlags, at: 8, bits: 8, type: hex}
    - {name: LogEventsCounter, at: 16, bits: 16, when: {LogType: [1]}}
    - {name: CurrentTimeStamp, at: 32, bits: 32, when: {LogType: [1]}}
    - {name: PortMap, at: 64, bits: 256, type: bytes, when: {LogType: [1]}}
    - {name: SwitchEvent, at: 320, count: 15, struct: SwitchCongestionEvent, when: {LogType: [1]}}
    - {name: ThresholdEventCounter, at: 16, bits: 16, when: {LogType: [2]}}
    - {name: ThresholdCongestionEventMap, at: 32, bits: 16, type: hex, when: {LogType: [2]}}
    - {name: CurrentTimeStamp, at: 64, bits: 32, when: {LogType: [2]}, handle: CACurrentTimeStamp}
    - {name: CAEvent, at: 96, count: 13, struct: CACongestionEvent, when: {LogType: [2]}}

- flags: SwitchCongestionControl
  doc: The settings that a Set changes.
  bits: {0: VictimMask, 1: CreditMask, 2: Threshold, 3: CreditStarvation, 4: MarkingRate}

- attribute: SwitchCongestionSetting
  doc: When a switch marks packets. The last bit of a mask is port 0.
  class: CC
  id: 0x0014
  nodes: switch
  size: 76
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: Control_Map, at: 0, bits: 32, flags: SwitchCongestionControl, set: true}
    - {name: Victim_Mask, at: 32, bits: 256, type: bytes, set: true}
    - {name: Credit_Mask, at: 288, bits: 256, type: bytes, set: true}
    - {name: Threshold, at: 544, bits: 4, set: true}
    - {name: Packet_Size, at: 552, bits: 8, set: true}
    - {name: CS_Threshold, at: 560, bits: 4, set: true}
    - {name: CS_ReturnDelay, at: 576, bits: 16, type: hex, set: true}
    - {name: Marking_Rate, at: 592, bits: 16, set: true}

- struct: SwitchPortCongestionElement
  doc: One port's setting.
  size: 4
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: Valid, at: 0, bits: 1, set: true}
    - {name: Control_Type, at: 1, bits: 1, set: true}
    - {name: Threshold, at: 4, bits: 4, set: true}
    - {name: Packet_Size, at: 8, bits: 8, set: true}
    - {name: Cong_Parm, at: 16, bits: 16, set: true, doc: "The marking rate, or the return delay if Control_Type is 1"}

- attribute: SwitchPortCongestionSetting
  doc: When each of 32 ports marks packets. The modifier is the block number.
  class: CC
  id: 0x0015
  nodes: switch
  blocks: 8
  size: 128
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: Element, at: 0, count: 32, struct: SwitchPortCongestionElement}

- struct: CACongestionEntry
  doc: How one service level slows down.
  size: 8
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: CCTI_Timer, at: 0, bits: 16, set: true}
    - {name: CCTI_Increase, at: 16, bits: 8, set: true}
    - {name: Trigger_Threshold, at: 24, bits: 8, set: true}
    - {name: CCTI_Min, at: 32, bits: 8, set: true}

- attribute: CACongestionSetting
  doc: How an adapter reacts to congestion.
  class: CC
  id: 0x0016
  per: end-port
  size: 132
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: Port_Control, at: 0, bits: 16, type: hex, set: true}
    - {name: Control_Map, at: 16, bits: 16, type: hex, set: true, doc: The service levels that a Set changes}
    - {name: Entry, at: 32, count: 16, struct: CACongestionEntry}

- attribute: CongestionControlTable
  doc: A block of 64 injection delays. The modifier is the block number.
  class: CC
  id: 0x0017
  per: end-port
  blocks: 256
  size: 132
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: CCTI_Limit, at: 0, bits: 16, set: true}
    - {name: CCT_Shift, at: 32, bits: 2, count: 64, stride: 16, set: true}
    - {name: CCT_Multiplier, at: 34, bits: 14, count: 64, stride: 16, set: true}

- attribute: Timestamp
  doc: The clock that the congestion log uses.
  class: CC
  id: 0x0018
  size: 4
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: Timestamp, at: 0, bits: 32}
