# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Communication management: the messages that set up and end connections.

- class: CM
  doc: Communication management.
  id: 0x07
  served: false
  version: 2
  data-at: 24
  methods: Method

- enum: TransportService
  values: {0: RC, 1: UC, 2: RD}

- enum: PortSpace
  values: {0x02: IPoIB, 0x06: TCP, 0x11: UDP, 0x3f: IB}

- struct: IPServiceID
  doc: The parts of a ServiceID that the RDMA CM made. Its Prefix is 1.
  size: 8
  source: Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: Prefix, at: 0, bits: 40, type: hex, default: 1}
    - {name: PortSpace, at: 40, bits: 8, enum: PortSpace}
    - {name: DestinationPort, at: 48, bits: 16}

- struct: IPAddressing
  doc: What the RDMA CM puts at the start of a request's private data.
  size: 36
  source: Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: MajorVersion, at: 0, bits: 4}
    - {name: MinorVersion, at: 4, bits: 4}
    - {name: IPVersion, at: 8, bits: 4, default: 4}
    - {name: SourcePort, at: 16, bits: 16}
    - {name: SourceIP, at: 32, bits: 128, type: ip}
    - {name: DestinationIP, at: 160, bits: 128, type: ip}

- struct: CMPath
  doc: A connection's path, as its sender sees it.
  size: 44
  source: Linux include/rdma/ibta_vol1_c12.h
  fields:
    - {name: LocalPortLID, at: 0, bits: 16, type: lid}
    - {name: RemotePortLID, at: 16, bits: 16, type: lid}
    - {name: LocalPortGID, at: 32, bits: 128, type: gid}
    - {name: RemotePortGID, at: 160, bits: 128, type: gid}
    - {name: FlowLabel, at: 288, bits: 20, type: hex}
    - {name: PacketRate, at: 314, bits: 6, enum: Rate}
    - {name: TrafficClass, at: 320, bits: 8}
    - {name: HopLimit, at: 328, bits: 8}
    - {name: SL, at: 336, bits: 4}
    - {name: SubnetLocal, at: 340, bits: 1}
    - {name: LocalACKTimeout, at: 344, bits: 5}

- attribute: ConnectRequest
  doc: "REQ: asks for a connection."
  class: CM
  id: 0x0010
  size: 232
  source: Linux include/rdma/ibta_vol1_c12.h; Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: LocalCommID, at: 0, bits: 32, type: hex}
    - {name: VendorID, at: 40, bits: 24, type: hex}
    - {name: ServiceID, at: 64, bits: 64, type: hex}
    - {name: LocalCAGUID, at: 128, bits: 64, type: guid}
    - {name: LocalQ_Key, at: 224, bits: 32, type: hex}
    - {name: LocalQPN, at: 256, bits: 24, type: hex}
    - {name: ResponderResources, at: 280, bits: 8}
    - {name: LocalEECN, at: 288, bits: 24, type: hex}
    - {name: InitiatorDepth, at: 312, bits: 8}
    - {name: RemoteEECN, at: 320, bits: 24, type: hex}
    - {name: RemoteCMResponseTimeout, at: 344, bits: 5}
    - {name: TransportServiceType, at: 349, bits: 2, enum: TransportService}
    - {name: EndToEndFlowControl, at: 351, bits: 1}
    - {name: StartingPSN, at: 352, bits: 24, type: hex}
    - {name: LocalCMResponseTimeout, at: 376, bits: 5}
    - {name: RetryCount, at: 381, bits: 3}
    - {name: PartitionKey, at: 384, bits: 16, type: hex, default: 0xffff}
    - {name: PathPacketPayloadMTU, at: 400, bits: 4, enum: MTU}
    - {name: RDCExists, at: 404, bits: 1}
    - {name: RNRRetryCount, at: 405, bits: 3}
    - {name: MaxCMRetries, at: 408, bits: 4}
    - {name: SRQ, at: 412, bits: 1}
    - {name: ExtendedTransportType, at: 413, bits: 3}
    - {name: Primary, at: 416, struct: CMPath}
    - {name: Alternate, at: 768, struct: CMPath}
    - {name: SAPSupported, at: 1117, bits: 1, doc: The sender takes Suggest Alternate Path messages}
    - {name: PrivateData, at: 1120, bits: 736, type: bytes, unless: {ServiceID: [0x1000000..0x1ffffff]}}
    - {name: IP, at: 1120, struct: IPAddressing, when: {ServiceID: [0x1000000..0x1ffffff]}}
    - {name: ConsumerPrivateData, at: 1408, bits: 448, type: bytes, when: {ServiceID: [0x1000000..0x1ffffff]}}

- enum: CMMessage
  doc: The message that an MRA or a REJ is about.
  values: {0: REQ, 1: REP, 2: Other}

- attribute: MsgRcptAck
  doc: "MRA: a message arrived, and its answer will be late."
  class: CM
  id: 0x0011
  size: 232
  source: Linux include/rdma/ibta_vol1_c12.h
  fields:
    - {name: LocalCommID, at: 0, bits: 32, type: hex}
    - {name: RemoteCommID, at: 32, bits: 32, type: hex}
    - {name: MessageMRAed, at: 64, bits: 2, enum: CMMessage}
    - {name: ServiceTimeout, at: 72, bits: 5}
    - {name: PrivateData, at: 80, bits: 1776, type: bytes}

- enum: RejectReason
  values:
    1: NoQP
    2: NoEEC
    3: NoResources
    4: Timeout
    5: UnsupportedRequest
    6: InvalidCommID
    7: InvalidCommInstance
    8: InvalidServiceID
    9: InvalidTransportServiceType
    10: StaleConnection
    11: RDCDoesNotExist
    12: InvalidGID
    13: InvalidLID
    14: InvalidSL
    15: InvalidTrafficClass
    16: InvalidHopLimit
    17: InvalidPacketRate
    18: InvalidAlternateGID
    19: InvalidAlternateLID
    20: InvalidAlternateSL
    21: InvalidAlternateTrafficClass
    22: InvalidAlternateHopLimit
    23: InvalidAlternatePacketRate
    24: PortAndCMRedirection
    25: PortRedirection
    26: InvalidMTU
    27: InsufficientResponderResources
    28: ConsumerReject
    29: InvalidRNRRetryCount
    30: DuplicateLocalCommID
    31: InvalidClassVersion
    32: InvalidFlowLabel
    33: InvalidAlternateFlowLabel
    35: VendorOptionNotSupported

- attribute: ConnectReject
  doc: "REJ: refuses a connection."
  class: CM
  id: 0x0012
  size: 232
  source: Linux include/rdma/ibta_vol1_c12.h; Linux include/rdma/ib_cm.h
  fields:
    - {name: LocalCommID, at: 0, bits: 32, type: hex}
    - {name: RemoteCommID, at: 32, bits: 32, type: hex}
    - {name: MessageRejected, at: 64, bits: 2, enum: CMMessage}
    - {name: RejectInfoLength, at: 72, bits: 7, unit: bytes}
    - {name: Reason, at: 80, bits: 16, enum: RejectReason}
    - {name: ARI, at: 96, bits: 576, type: bytes, doc: Additional reject information}
    - {name: PrivateData, at: 672, bits: 1184, type: bytes}

- enum: Failover
  values: {0: Accepted, 1: NotSupported, 2: Rejected}

- attribute: ConnectReply
  doc: "REP: accepts a connection."
  class: CM
  id: 0x0013
  size: 232
  source: Linux include/rdma/ibta_vol1_c12.h
  fields:
    - {name: LocalCommID, at: 0, bits: 32, type: hex}
    - {name: RemoteCommID, at: 32, bits: 32, type: hex}
    - {name: LocalQ_Key, at: 64, bits: 32, type: hex}
    - {name: LocalQPN, at: 96, bits: 24, type: hex}
    - {name: VendorIDHigh, at: 120, bits: 8, type: hex}
    - {name: LocalEECN, at: 128, bits: 24, type: hex}
    - {name: VendorIDMiddle, at: 152, bits: 8, type: hex}
    - {name: StartingPSN, at: 160, bits: 24, type: hex}
    - {name: VendorIDLow, at: 184, bits: 8, type: hex}
    - {name: ResponderResources, at: 192, bits: 8}
    - {name: InitiatorDepth, at: 200, bits: 8}
    - {name: TargetACKDelay, at: 208, bits: 5}
    - {name: FailoverAccepted, at: 213, bits: 2, enum: Failover}
    - {name: EndToEndFlowControl, at: 215, bits: 1}
    - {name: RNRRetryCount, at: 216, bits: 3}
    - {name: SRQ, at: 219, bits: 1}
    - {name: LocalCAGUID, at: 224, bits: 64, type: guid}
    - {name: PrivateData, at: 288, bits: 1568, type: bytes}

- attribute: ReadyToUse
  doc: "RTU: the connection is established."
  class: CM
  id: 0x0014
  size: 232
  source: Linux include/rdma/ibta_vol1_c12.h
  fields:
    - {name: LocalCommID, at: 0, bits: 32, type: hex}
    - {name: RemoteCommID, at: 32, bits: 32, type: hex}
    - {name: PrivateData, at: 64, bits: 1792, type: bytes}

- attribute: DisconnectRequest
  doc: "DREQ: ends a connection."
  class: CM
  id: 0x0015
  size: 232
  source: Linux include/rdma/ibta_vol1_c12.h
  fields:
    - {name: LocalCommID, at: 0, bits: 32, type: hex}
    - {name: RemoteCommID, at: 32, bits: 32, type: hex}
    - {name: RemoteQPN, at: 64, bits: 24, type: hex}
    - {name: PrivateData, at: 96, bits: 1760, type: bytes}

- attribute: DisconnectReply
  doc: "DREP: the connection has ended."
  class: CM
  id: 0x0016
  size: 232
  source: Linux include/rdma/ibta_vol1_c12.h
  fields:
    - {name: LocalCommID, at: 0, bits: 32, type: hex}
    - {name: RemoteCommID, at: 32, bits: 32, type: hex}
    - {name: PrivateData, at: 64, bits: 1792, type: bytes}

- attribute: ServiceIDResReq
  doc: "SIDR_REQ: asks for the queue pair of a datagram service."
  class: CM
  id: 0x0017
  size: 232
  source: Linux include/rdma/ibta_vol1_c12.h
  fields:
    - {name: RequestID, at: 0, bits: 32, type: hex}
    - {name: PartitionKey, at: 32, bits: 16, type: hex, default: 0xffff}
    - {name: ServiceID, at: 64, bits: 64, type: hex}
    - {name: PrivateData, at: 128, bits: 1728, type: bytes, unless: {ServiceID: [0x1000000..0x1ffffff]}}
    - {name: IP, at: 128, struct: IPAddressing, when: {ServiceID: [0x1000000..0x1ffffff]}}
    - {name: ConsumerPrivateData, at: 416, bits: 1440, type: bytes, when: {ServiceID: [0x1000000..0x1ffffff]}}

- enum: SIDRStatus
  values: {0: OK, 1: UnsupportedServiceID, 2: Rejected, 3: NoQP, 4: Redirect, 5: UnsupportedVersion}

- attribute: ServiceIDResReqResp
  doc: "SIDR_REP: the queue pair of a datagram service."
  class: CM
  id: 0x0018
  size: 232
  source: Linux include/rdma/ibta_vol1_c12.h; Linux include/rdma/ib_cm.h
  fields:
    - {name: RequestID, at: 0, bits: 32, type: hex}
    - {name: Status, at: 32, bits: 8, enum: SIDRStatus}
    - {name: AdditionalInformationLength, at: 40, bits: 8, unit: bytes}
    - {name: VendorIDHigh, at: 48, bits: 16, type: hex}
    - {name: QPN, at: 64, bits: 24, type: hex}
    - {name: VendorIDLow, at: 88, bits: 8, type: hex}
    - {name: ServiceID, at: 96, bits: 64, type: hex}
    - {name: Q_Key, at: 160, bits: 32, type: hex}
    - {name: AdditionalInformation, at: 192, bits: 576, type: bytes}
    - {name: PrivateData, at: 768, bits: 1088, type: bytes}

- attribute: LoadAlternatePath
  doc: "LAP: proposes a new alternate path."
  class: CM
  id: 0x0019
  size: 232
  source: Linux include/rdma/ibta_vol1_c12.h
  fields:
    - {name: LocalCommID, at: 0, bits: 32, type: hex}
    - {name: RemoteCommID, at: 32, bits: 32, type: hex}
    - {name: RemoteQPN, at: 96, bits: 24, type: hex}
    - {name: RemoteCMResponseTimeout, at: 120, bits: 5}
    - {name: AlternateLocalPortLID, at: 160, bits: 16, type: lid}
    - {name: AlternateRemotePortLID, at: 176, bits: 16, type: lid}
    - {name: AlternateLocalPortGID, at: 192, bits: 128, type: gid}
    - {name: AlternateRemotePortGID, at: 320, bits: 128, type: gid}
    - {name: AlternateFlowLabel, at: 448, bits: 20, type: hex}
    - {name: AlternateTrafficClass, at: 472, bits: 8}
    - {name: AlternateHopLimit, at: 480, bits: 8}
    - {name: AlternatePacketRate, at: 490, bits: 6, enum: Rate}
    - {name: AlternateSL, at: 496, bits: 4}
    - {name: AlternateSubnetLocal, at: 500, bits: 1}
    - {name: AlternateLocalACKTimeout, at: 504, bits: 5}
    - {name: PrivateData, at: 512, bits: 1344, type: bytes}

- enum: APStatus
  values:
    0: Loaded
    1: InvalidCommID
    2: Unsupported
    3: Rejected
    4: Redirect
    5: IsCurrent
    6: InvalidQPN
    7: InvalidLID
    8: InvalidGID
    9: InvalidFlowLabel
    10: InvalidTrafficClass
    11: InvalidHopLimit
    12: InvalidPacketRate
    13: InvalidSL

- attribute: AlternatePathResponse
  doc: "APR: accepts or refuses an alternate path."
  class: CM
  id: 0x001a
  size: 232
  source: Linux include/rdma/ibta_vol1_c12.h; Linux include/rdma/ib_cm.h
  fields:
    - {name: LocalCommID, at: 0, bits: 32, type: hex}
    - {name: RemoteCommID, at: 32, bits: 32, type: hex}
    - {name: AdditionalInformationLength, at: 64, bits: 8, unit: bytes}
    - {name: APStatus, at: 72, bits: 8, enum: APStatus}
    - {name: AdditionalInformation, at: 96, bits: 576, type: bytes}
    - {name: PrivateData, at: 672, bits: 1184, type: bytes}

# Known only by id.

- {attribute: SuggestAlternatePath, class: CM, id: 0x001b}
- {attribute: SuggestPathResponse, class: CM, id: 0x001c}
