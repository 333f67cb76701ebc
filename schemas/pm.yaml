# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Performance management. A Set of counters clears those that CounterSelect names.

- class: Perf
  doc: Performance management.
  id: 0x04
  version: 1
  data-at: 64
  methods: Method

- flags: PerfCapability
  doc: This class's bits of ClassPortInfo.CapabilityMask.
  bits:
    8: IsAllPortSelectSupported
    9: IsExtendedWidthSupported
    10: IsExtendedWidthSupportedNoIETF
    11: IsSamplesOnlySupported
    12: IsPortXmitWaitSupported
    13: IsInhibitLimitedPKeyMCConstraintErrorsSupported
    14: IsRSFECCountersSupported
    15: IsQP1DropSupported

- flags: PerfCapability2
  doc: This class's bits of ClassPortInfo.CapabilityMask2.
  bits: {0: IsPMKeySupported, 1: IsAdditionalPortCountersExtendedSupported}

- enum: SampleStatus
  values: {0: Done, 1: Started, 2: Running}

- enum: CounterWidth
  values: {0: 16 bits, 1: 20 bits, 2: 24 bits, 3: 28 bits, 4: 32 bits}

- attribute: PortSamplesControl
  doc: Starts the sampling of up to 15 counters.
  class: Perf
  id: 0x0010
  per: end-port
  size: 192
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: OpCode, at: 0, bits: 8, type: hex, set: true}
    - {name: PortSelect, at: 8, bits: 8, set: true}
    - {name: Tick, at: 16, bits: 8}
    - {name: CounterWidth, at: 29, bits: 3, enum: CounterWidth}
    - {name: CounterMask0, at: 34, bits: 3}
    - {name: CounterMasks1to9, at: 37, bits: 27, type: hex}
    - {name: CounterMasks10to14, at: 65, bits: 15, type: hex}
    - {name: SampleMechanisms, at: 80, bits: 8}
    - {name: SampleStatus, at: 94, bits: 2, enum: SampleStatus}
    - {name: OptionMask, at: 96, bits: 64, type: hex}
    - {name: VendorMask, at: 160, bits: 64, type: hex}
    - {name: SampleStart, at: 224, bits: 32, unit: ticks, set: true}
    - {name: SampleInterval, at: 256, bits: 32, unit: ticks, set: true}
    - {name: Tag, at: 288, bits: 16, type: hex, set: true}
    - {name: CounterSelect, at: 304, bits: 16, count: 15, type: hex, set: true}
    - {name: SamplesOnlyOptionMask, at: 576, bits: 64, type: hex}

- attribute: PortSamplesResult
  doc: The counts of the last sample.
  class: Perf
  id: 0x0011
  per: end-port
  size: 64
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: Tag, at: 0, bits: 16, type: hex}
    - {name: SampleStatus, at: 30, bits: 2, enum: SampleStatus}
    - {name: Counter, at: 32, bits: 32, count: 15}

- attribute: PortCounters
  doc: A port's errors and traffic. The counters stop at all ones. libibmad misplaces QP1Dropped.
  class: Perf
  id: 0x0012
  size: 44
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h; Linux include/rdma/ib_pma.h
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: SymbolErrorCounter, at: 32, bits: 16, select: {CounterSelect: 0}}
    - {name: LinkErrorRecoveryCounter, at: 48, bits: 8, select: {CounterSelect: 1}}
    - {name: LinkDownedCounter, at: 56, bits: 8, select: {CounterSelect: 2}}
    - {name: PortRcvErrors, at: 64, bits: 16, select: {CounterSelect: 3}}
    - {name: PortRcvRemotePhysicalErrors, at: 80, bits: 16, select: {CounterSelect: 4}}
    - {name: PortRcvSwitchRelayErrors, at: 96, bits: 16, select: {CounterSelect: 5}}
    - {name: PortXmitDiscards, at: 112, bits: 16, select: {CounterSelect: 6}}
    - {name: PortXmitConstraintErrors, at: 128, bits: 8, select: {CounterSelect: 7}}
    - {name: PortRcvConstraintErrors, at: 136, bits: 8, select: {CounterSelect: 8}}
    - {name: CounterSelect2, at: 144, bits: 8, type: hex}
    - {name: LocalLinkIntegrityErrors, at: 152, bits: 4, select: {CounterSelect: 9}}
    - {name: ExcessiveBufferOverrunErrors, at: 156, bits: 4, select: {CounterSelect: 10}}
    - {name: QP1Dropped, at: 160, bits: 16, select: {CounterSelect2: 1}}
    - {name: VL15Dropped, at: 176, bits: 16, select: {CounterSelect: 11}}
    - {name: PortXmitData, at: 192, bits: 32, unit: words, select: {CounterSelect: 12}}
    - {name: PortRcvData, at: 224, bits: 32, unit: words, select: {CounterSelect: 13}}
    - {name: PortXmitPkts, at: 256, bits: 32, select: {CounterSelect: 14}}
    - {name: PortRcvPkts, at: 288, bits: 32, select: {CounterSelect: 15}}
    - {name: PortXmitWait, at: 320, bits: 32, unit: ticks, select: {CounterSelect2: 0}}

- attribute: PortRcvErrorDetails
  doc: The causes of PortRcvErrors and PortRcvSwitchRelayErrors.
  class: Perf
  id: 0x0015
  size: 16
  source: rdma-core libibmad/fields.c
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortLocalPhysicalErrors, at: 32, bits: 16, select: {CounterSelect: 0}}
    - {name: PortMalformedPacketErrors, at: 48, bits: 16, select: {CounterSelect: 1}}
    - {name: PortBufferOverrunErrors, at: 64, bits: 16, select: {CounterSelect: 2}}
    - {name: PortDLIDMappingErrors, at: 80, bits: 16, select: {CounterSelect: 3}}
    - {name: PortVLMappingErrors, at: 96, bits: 16, select: {CounterSelect: 4}}
    - {name: PortLoopingErrors, at: 112, bits: 16, select: {CounterSelect: 5}}

- attribute: PortXmitDiscardDetails
  doc: The causes of PortXmitDiscards.
  class: Perf
  id: 0x0016
  size: 12
  source: rdma-core libibmad/fields.c
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortInactiveDiscards, at: 32, bits: 16, select: {CounterSelect: 0}}
    - {name: PortNeighborMTUDiscards, at: 48, bits: 16, select: {CounterSelect: 1}}
    - {name: PortSwLifetimeLimitDiscards, at: 64, bits: 16, select: {CounterSelect: 2}}
    - {name: PortSwHOQLifetimeLimitDiscards, at: 80, bits: 16, select: {CounterSelect: 3}}

- attribute: PortOpRcvCounters
  doc: What a port received with one opcode.
  class: Perf
  id: 0x0017
  size: 12
  source: rdma-core libibmad/fields.c; python-rdma codegen/iba_16_1.xml
  fields:
    - {name: OpCode, at: 0, bits: 8, type: hex}
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortOpRcvPkts, at: 32, bits: 32, select: {CounterSelect: 0}}
    - {name: PortOpRcvData, at: 64, bits: 32, unit: words, select: {CounterSelect: 1}}

- attribute: PortFlowCtlCounters
  doc: Flow control packets.
  class: Perf
  id: 0x0018
  size: 12
  source: rdma-core libibmad/fields.c
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortXmitFlowPkts, at: 32, bits: 32, select: {CounterSelect: 0}}
    - {name: PortRcvFlowPkts, at: 64, bits: 32, select: {CounterSelect: 1}}

- attribute: PortVLOpPackets
  doc: Packets with one opcode, by virtual lane.
  class: Perf
  id: 0x0019
  size: 36
  source: rdma-core libibmad/fields.c; python-rdma codegen/iba_16_1.xml
  fields:
    - {name: OpCode, at: 0, bits: 8, type: hex}
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortVLOpPackets, at: 32, bits: 16, count: 16, select: {CounterSelect: 0}}

- attribute: PortVLOpData
  doc: Data with one opcode, by virtual lane.
  class: Perf
  id: 0x001a
  size: 68
  source: rdma-core libibmad/fields.c; python-rdma codegen/iba_16_1.xml
  fields:
    - {name: OpCode, at: 0, bits: 8, type: hex}
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortVLOpData, at: 32, bits: 32, count: 16, unit: words, select: {CounterSelect: 0}}

- attribute: PortVLXmitFlowCtlUpdateErrors
  doc: Flow control update errors, by virtual lane.
  class: Perf
  id: 0x001b
  size: 8
  source: rdma-core libibmad/fields.c
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortVLXmitFlowCtlUpdateErrors, at: 32, bits: 2, count: 16, select: {CounterSelect: 0}}

- attribute: PortVLXmitWaitCounters
  doc: Time spent waiting for credits, by virtual lane.
  class: Perf
  id: 0x001c
  size: 36
  source: rdma-core libibmad/fields.c
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortVLXmitWait, at: 32, bits: 16, count: 16, unit: ticks, select: {CounterSelect: 0}}

- attribute: PortCountersExtended
  doc: >-
    A port's traffic and errors in 64 bits. The error counters need
    IsAdditionalPortCountersExtendedSupported.
  class: Perf
  id: 0x001d
  size: 184
  source: rdma-core libibmad/fields.c; Linux include/rdma/ib_pma.h
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: CounterSelect2, at: 32, bits: 32, type: hex}
    - {name: PortXmitData, at: 64, bits: 64, unit: words, select: {CounterSelect: 0}}
    - {name: PortRcvData, at: 128, bits: 64, unit: words, select: {CounterSelect: 1}}
    - {name: PortXmitPkts, at: 192, bits: 64, select: {CounterSelect: 2}}
    - {name: PortRcvPkts, at: 256, bits: 64, select: {CounterSelect: 3}}
    - {name: PortUnicastXmitPkts, at: 320, bits: 64, select: {CounterSelect: 4}}
    - {name: PortUnicastRcvPkts, at: 384, bits: 64, select: {CounterSelect: 5}}
    - {name: PortMulticastXmitPkts, at: 448, bits: 64, select: {CounterSelect: 6}}
    - {name: PortMulticastRcvPkts, at: 512, bits: 64, select: {CounterSelect: 7}}
    - {name: SymbolErrorCounter, at: 576, bits: 64, select: {CounterSelect2: 0}}
    - {name: LinkErrorRecoveryCounter, at: 640, bits: 64, select: {CounterSelect2: 1}}
    - {name: LinkDownedCounter, at: 704, bits: 64, select: {CounterSelect2: 2}}
    - {name: PortRcvErrors, at: 768, bits: 64, select: {CounterSelect2: 3}}
    - {name: PortRcvRemotePhysicalErrors, at: 832, bits: 64, select: {CounterSelect2: 4}}
    - {name: PortRcvSwitchRelayErrors, at: 896, bits: 64, select: {CounterSelect2: 5}}
    - {name: PortXmitDiscards, at: 960, bits: 64, select: {CounterSelect2: 6}}
    - {name: PortXmitConstraintErrors, at: 1024, bits: 64, select: {CounterSelect2: 7}}
    - {name: PortRcvConstraintErrors, at: 1088, bits: 64, select: {CounterSelect2: 8}}
    - {name: LocalLinkIntegrityErrors, at: 1152, bits: 64, select: {CounterSelect2: 9}}
    - {name: ExcessiveBufferOverrunErrors, at: 1216, bits: 64, select: {CounterSelect2: 10}}
    - {name: VL15Dropped, at: 1280, bits: 64, select: {CounterSelect2: 11}}
    - {name: PortXmitWait, at: 1344, bits: 64, unit: ticks, select: {CounterSelect2: 12}}
    - {name: QP1Dropped, at: 1408, bits: 64, select: {CounterSelect2: 13}}

- attribute: PortSamplesResultExtended
  doc: The counts of the last sample, in 64 bits.
  class: Perf
  id: 0x001e
  per: end-port
  size: 128
  source: Linux include/rdma/ib_pma.h; python-rdma codegen/iba_16_1.xml
  fields:
    - {name: Tag, at: 0, bits: 16, type: hex}
    - {name: SampleStatus, at: 30, bits: 2, enum: SampleStatus}
    - {name: ExtendedWidth, at: 32, bits: 2}
    - {name: Counter, at: 64, bits: 64, count: 15}

- attribute: PortExtendedSpeedsCounters
  doc: >-
    Errors of a link at FDR or above. The rs-fec layout holds while PortInfoExtended.FECModeActive
    is RS-528 or RS-544.
  class: Perf
  id: 0x001f
  size: 152
  variants: [plain, rs-fec]
  source: rdma-core libibmad/fields.c
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 64, bits: 64, type: hex}
    - {name: SyncHeaderErrorCounter, at: 128, bits: 16, select: {CounterSelect: 0}}
    - {name: UnknownBlockCounter, at: 144, bits: 16, select: {CounterSelect: 1}}
    - {name: ErrorDetectionCounterLane, at: 160, bits: 16, count: 12, variant: plain, select: {CounterSelect: 2}}
    - {name: FECCorrectableBlockCounterLane, at: 352, bits: 32, count: 12, variant: plain, select: {CounterSelect: 14}}
    - {name: FECUncorrectableBlockCounterLane, at: 736, bits: 32, count: 12, variant: plain, select: {CounterSelect: 26}}
    - {name: FECCorrectableSymbolCounterLane, at: 352, bits: 32, count: 12, variant: rs-fec, select: {CounterSelect: 14}}
    - {name: PortFECCorrectableBlockCounter, at: 1120, bits: 32, variant: rs-fec, select: {CounterSelect: 38}}
    - {name: PortFECUncorrectableBlockCounter, at: 1152, bits: 32, variant: rs-fec, select: {CounterSelect: 39}}
    - {name: PortFECCorrectedSymbolCounter, at: 1184, bits: 32, variant: rs-fec, select: {CounterSelect: 40}}

- attribute: SwPortVLCongestion
  doc: Packets that a switch discarded for congestion, by virtual lane.
  class: Perf
  id: 0x0030
  size: 36
  source: rdma-core libibmad/fields.c
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: SWPortVLCongestion, at: 32, bits: 16, count: 16, select: {CounterSelect: 0}}

- attribute: PortRcvConCtrl
  doc: Packets received with a congestion mark.
  class: Perf
  id: 0x0031
  size: 12
  source: rdma-core libibmad/fields.c
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortPktRcvFECN, at: 32, bits: 32, select: {CounterSelect: 0}}
    - {name: PortPktRcvBECN, at: 64, bits: 32, select: {CounterSelect: 1}}

- attribute: PortSLRcvFECN
  doc: Packets received with a forward congestion mark, by service level.
  class: Perf
  id: 0x0032
  size: 68
  source: rdma-core libibmad/fields.c
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortSLRcvFECN, at: 32, bits: 32, count: 16, select: {CounterSelect: 0}}

- attribute: PortSLRcvBECN
  doc: Packets received with a backward congestion mark, by service level.
  class: Perf
  id: 0x0033
  size: 68
  source: rdma-core libibmad/fields.c
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortSLRcvBECN, at: 32, bits: 32, count: 16, select: {CounterSelect: 0}}

- attribute: PortXmitConCtrl
  doc: Time spent congested.
  class: Perf
  id: 0x0034
  size: 8
  source: rdma-core libibmad/fields.c
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortXmitTimeCong, at: 32, bits: 32, select: {CounterSelect: 0}}

- attribute: PortVLXmitTimeCong
  doc: Time spent congested, by data virtual lane.
  class: Perf
  id: 0x0035
  size: 64
  source: rdma-core libibmad/fields.c
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortVLXmitTimeCong, at: 32, bits: 32, count: 15, select: {CounterSelect: 0}}

- attribute: PortXmitDataSL
  doc: Data sent, by service level.
  class: Perf
  id: 0x0036
  size: 68
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortXmitDataSL, at: 32, bits: 32, count: 16, unit: words, select: {CounterSelect: 0}}

- attribute: PortRcvDataSL
  doc: Data received, by service level.
  class: Perf
  id: 0x0037
  size: 68
  source: rdma-core libibmad/fields.c; opensm include/iba/ib_types.h
  fields:
    - {name: PortSelect, at: 8, bits: 8}
    - {name: CounterSelect, at: 16, bits: 16, type: hex}
    - {name: PortRcvDataSL, at: 32, bits: 32, count: 16, unit: words, select: {CounterSelect: 0}}
