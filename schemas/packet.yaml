# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The InfiniBand packet headers in front of a MAD.

- enum: LNH
  doc: What follows the LRH.
  values: {0: Raw, 1: IPv6, 2: BTH, 3: GRH}

- enum: OpCode
  doc: The transport opcodes that carry a MAD.
  values: {0x64: UDSendOnly, 0x65: UDSendOnlyImmediate}

- struct: LRH
  doc: The local route header.
  size: 8
  source: Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: VL, at: 0, bits: 4}
    - {name: LVer, at: 4, bits: 4}
    - {name: SL, at: 8, bits: 4}
    - {name: LNH, at: 14, bits: 2, enum: LNH, default: 2}
    - {name: DLID, at: 16, bits: 16, type: lid}
    - {name: PktLen, at: 37, bits: 11, unit: words, default: 72, doc: From the LRH through the ICRC}
    - {name: SLID, at: 48, bits: 16, type: lid}

- struct: GRH
  doc: The global route header.
  size: 40
  source: Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: IPVer, at: 0, bits: 4, default: 6}
    - {name: TClass, at: 4, bits: 8}
    - {name: FlowLabel, at: 12, bits: 20, type: hex}
    - {name: PayLen, at: 32, bits: 16, unit: bytes, default: 280}
    - {name: NxtHdr, at: 48, bits: 8, enum: IPProtocol, default: 27}
    - {name: HopLmt, at: 56, bits: 8}
    - {name: SGID, at: 64, bits: 128, type: gid}
    - {name: DGID, at: 192, bits: 128, type: gid}

- struct: BTH
  doc: The base transport header. The ICRC does not cover FECN, BECN and Variant.
  size: 12
  source: Wireshark epan/dissectors/packet-infiniband.c; Linux drivers/infiniband/sw/rxe/rxe_hdr.h
  fields:
    - {name: OpCode, at: 0, bits: 8, enum: OpCode, default: 0x64}
    - {name: SE, at: 8, bits: 1, doc: Solicited event}
    - {name: M, at: 9, bits: 1, doc: Migration state}
    - {name: PadCnt, at: 10, bits: 2}
    - {name: TVer, at: 12, bits: 4}
    - {name: P_Key, at: 16, bits: 16, type: hex, default: 0xffff}
    - {name: FECN, at: 32, bits: 1}
    - {name: BECN, at: 33, bits: 1}
    - {name: Variant, at: 34, bits: 6, type: hex, doc: "Reserved, and free to change on the way"}
    - {name: DestQP, at: 40, bits: 24}
    - {name: AckReq, at: 64, bits: 1}
    - {name: PSN, at: 72, bits: 24}

- struct: DETH
  doc: The datagram extended transport header.
  size: 8
  source: Wireshark epan/dissectors/packet-infiniband.c
  fields:
    - {name: Q_Key, at: 0, bits: 32, type: hex}
    - {name: SrcQP, at: 40, bits: 24}
