# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Vendor classes. Those from 0x30 on name their owner with an OUI.

- header: Vendor
  doc: The header of a vendor MAD in classes 0x30 to 0x4f.
  size: 40
  source: rdma-core libibmad/fields.c; Linux include/rdma/ib_mad.h
  fields:
    - {name: OUI, at: 296, bits: 24, type: hex}

- class: VendorLow
  doc: A vendor's class, without an OUI.
  id: 0x09..0x0f
  version: 1
  data-at: 24
  methods: Method

- class: VendorHigh
  doc: A vendor's class, with an OUI.
  id: 0x30..0x4f
  version: 1
  headers: [RMPP, Vendor]
  data-at: 40
  rmpp: true
  methods: Method

- header: MlnxHeader
  doc: The header of a Mellanox vendor MAD.
  size: 32
  source: ibutils ibis/src/ibvs_base.h
  fields:
    - {name: V_Key, at: 192, bits: 64, type: key}

- class: MlnxCR
  doc: Mellanox configuration space access.
  id: 0x09
  needs: PortInfo.CapabilityMask.IsVendorClassSupported
  version: 1
  headers: [MlnxHeader]
  data-at: 32
  methods: Method

- class: Mlnx
  doc: Mellanox device information and control.
  id: 0x0a
  needs: PortInfo.CapabilityMask.IsVendorClassSupported
  version: 1
  headers: [MlnxHeader]
  data-at: 32
  methods: Method

- attribute: GeneralInfo
  doc: >-
    A device's hardware and firmware versions. Dates are in binary-coded decimal. InfiniScale III
    has its software version in the place of FWExtendedMajor.
  class: Mlnx
  id: 0x0017
  size: 128
  source: rdma-core infiniband-diags/vendstat.c; ibutils ibis/src/ibvs_base.h
  fields:
    - {name: HWRevision, at: 0, bits: 16, type: hex}
    - {name: DeviceID, at: 16, bits: 16, type: hex}
    - {name: UpTime, at: 224, bits: 32, unit: s}
    - {name: FWMajor, at: 264, bits: 8}
    - {name: FWMinor, at: 272, bits: 8}
    - {name: FWSubMinor, at: 280, bits: 8}
    - {name: FWBuildID, at: 288, bits: 32, type: hex}
    - {name: FWMonth, at: 320, bits: 8, type: hex}
    - {name: FWDay, at: 328, bits: 8, type: hex}
    - {name: FWYear, at: 336, bits: 16, type: hex}
    - {name: FWHour, at: 368, bits: 16, type: hex}
    - {name: PSID, at: 384, bits: 128, type: string}
    - {name: INIFileVersion, at: 512, bits: 32}
    - {name: FWExtendedMajor, at: 544, bits: 32}
    - {name: FWExtendedMinor, at: 576, bits: 32}
    - {name: FWExtendedSubMinor, at: 608, bits: 32}
    - {name: SWMajor, at: 776, bits: 8}
    - {name: SWMinor, at: 784, bits: 8}
    - {name: SWSubMinor, at: 792, bits: 8}

- enum: ConfigSpaceMode
  values: {0: Block, 2: Records}

- struct: ConfigSpaceAccessModifier
  doc: >-
    The attribute modifier of ConfigSpaceAccess. In Block mode the data is a ConfigSpaceBlock, of
    RecordCount words from the address on. In Records mode each record has its own address.
  size: 4
  source: rdma-core infiniband-diags/vendstat.c; mstflint mtcr_ul/mtcr_ib_ofed.c
  fields:
    - {name: AddressHigh, at: 0, bits: 8, type: hex}
    - {name: Mode, at: 8, bits: 2, enum: ConfigSpaceMode}
    - {name: RecordCount, at: 10, bits: 6}
    - {name: Address, at: 16, bits: 16, type: hex}

- struct: ConfigSpaceBlock
  doc: Consecutive words of configuration space.
  size: 224
  source: mstflint mtcr_ul/mtcr_ib_ofed.c
  fields:
    - {name: Word, at: 0, bits: 32, count: 56, type: hex, set: true}

- struct: ConfigSpaceSMP
  doc: The data of MlnxConfigSpaceAccessSMP, whose modifier is that of ConfigSpaceAccess.
  size: 64
  source: mstflint mtcr_ul/mtcr_ib_ofed.c
  fields:
    - {name: M_Key, at: 0, bits: 64, type: key}
    - {name: Data, at: 64, bits: 448, type: bytes}

- struct: ConfigSpaceRecord
  doc: One word of configuration space.
  size: 12
  source: rdma-core infiniband-diags/vendstat.c
  fields:
    - {name: Address, at: 0, bits: 32, type: hex, set: true}
    - {name: Data, at: 32, bits: 32, type: hex, set: true}
    - {name: Mask, at: 64, bits: 32, type: hex, set: true}

- attribute: ConfigSpaceAccess
  doc: Reads or writes words of a device's configuration space.
  class: Mlnx
  id: 0x0050
  size: 216
  source: rdma-core infiniband-diags/vendstat.c
  fields:
    - {name: Record, at: 0, count: 18, struct: ConfigSpaceRecord}

- attribute: CounterGroupInfo
  doc: What each group of a port's counters can count. The modifier is the port.
  class: Mlnx
  id: 0x0090
  per: port
  size: 12
  source: rdma-core infiniband-diags/vendstat.c
  fields:
    - {name: NumCounterGroups, at: 24, bits: 8, default: 2}
    - {name: GroupMask, at: 32, bits: 32, count: 2, type: hex}

- attribute: ConfigCounterGroup
  doc: What each group of a port's counters does count. The modifier is the port.
  class: Mlnx
  id: 0x0091
  per: port
  size: 12
  source: rdma-core infiniband-diags/vendstat.c
  fields:
    - {name: GroupSelect, at: 56, bits: 8, count: 2, stride: 32, set: true}

# Known only by id.

- {attribute: FlashOpen, class: Mlnx, id: 0x000a}
- {attribute: FlashClose, class: Mlnx, id: 0x000b}
- {attribute: FlashBankSet, class: Mlnx, id: 0x000c}
- {attribute: FlashReadSector, class: Mlnx, id: 0x000d}
- {attribute: FlashWriteSector, class: Mlnx, id: 0x000e}
- {attribute: FlashEraseSector, class: Mlnx, id: 0x000f}
- {attribute: PrivateLFT, class: Mlnx, id: 0x0010}
- {attribute: PortOnOff, class: Mlnx, id: 0x0011}
- {attribute: DeviceSoftReset, class: Mlnx, id: 0x0012}
- {attribute: ExtPortAccess, class: Mlnx, id: 0x0013}
- {attribute: PhyConfig, class: Mlnx, id: 0x0014}
- {attribute: MFT, class: Mlnx, id: 0x0015}
- {attribute: IBPortConfig, class: Mlnx, id: 0x0016}
- {attribute: Mirror, class: Mlnx, id: 0x0018}
- {attribute: RegisterAccess, class: Mlnx, id: 0x0051}

- {attribute: CRSpaceAccess, class: MlnxCR, id: 0x0050}
- {attribute: CRSpaceAccess51, class: MlnxCR, id: 0x0051}

- class: Ping
  doc: ibping.
  id: 0x32
  served: false
  oui: 0x001405
  version: 1
  headers: [RMPP, Vendor]
  data-at: 40
  rmpp: true
  methods: Method

- attribute: Pong
  doc: A ping, and in the reply the server's name.
  class: Ping
  id: 0x0000
  size: 216
  source: rdma-core infiniband-diags/ibping.c
  fields:
    - {name: HostName, at: 0, bits: 1728, type: string}

- class: SysStat
  doc: ibsysstat.
  id: 0x33
  served: false
  oui: 0x001405
  version: 1
  headers: [RMPP, Vendor]
  data-at: 40
  rmpp: true
  methods: Method

- {attribute: SysStatPing, class: SysStat, id: 0x0010}

- attribute: SysStatHostInfo
  doc: The server's host and domain names.
  class: SysStat
  id: 0x0011
  size: 216
  source: rdma-core infiniband-diags/ibsysstat.c
  fields:
    - {name: HostName, at: 0, bits: 1728, type: string}

- attribute: SysStatCPUInfo
  doc: A line for each of the server's processors.
  class: SysStat
  id: 0x0012
  size: 216
  source: rdma-core infiniband-diags/ibsysstat.c
  fields:
    - {name: Text, at: 0, bits: 1728, type: string}
