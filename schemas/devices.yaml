# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The device catalogue. docs/devices.md describes the keys.
#
# A value given directly was seen on that device, in public ibstat, ibv_devinfo, perfquery,
# ibnetdiscover or ibdiagnet output, or is in perftest's src/perftest_parameters.c. One under
# `derived`, or inherited, was not. Masks are given without IsSM.
#
# Every device here supports all the speeds up to its best, so that a link runs at the rate of its
# slower end. Real NDR adapters list only SDR among the legacy speeds, and NDR switches SDR and QDR.

# What a node of unknown make gets, and what every other device of its type starts from.

adapter:
  title: Generic adapter
  type: adapter
  derived:
    ports: 1
    speed: qdr
    width: [1x, 4x]
    driver: mlx5
    firmware: 1.0.0
    board: GENERIC
    hca-type: GENERIC
    max-qp: 131072
    max-qp-wr: 32768
    max-sge: 30
    max-cq: 16777216
    max-cqe: 4194303
    max-mr: 16777216
    max-mw: 16777216
    max-pd: 8388608
    max-ah: 2147483647
    max-srq: 8388608
    max-rd-atomic: 16
    usual-inline: 828
    NodeInfo.BaseVersion: 1
    NodeInfo.ClassVersion: 1
    NodeInfo.PartitionCap: 128
    PortInfo.CapabilityMask: 0x02510848
    PortInfo.GIDPrefix: 0xfe80000000000000
    PortInfo.LinkDownDefaultState: Polling
    PortInfo.MTUCap: 5
    PortInfo.VLCap: VL0-7
    PortInfo.VLArbitrationHighCap: 8
    PortInfo.VLArbitrationLowCap: 8
    PortInfo.GUIDCap: 8
    PortInfo.SubnetTimeOut: 18
    PortInfo.RespTimeValue: 16
    PortInfo.LocalPhyErrors: 8
    PortInfo.OverrunErrors: 8
    Perf.ClassPortInfo.BaseVersion: 1
    Perf.ClassPortInfo.ClassVersion: 1
    Perf.ClassPortInfo.CapabilityMask: 0x5200   # extended width, PortXmitWait, RS-FEC counters
    Perf.ClassPortInfo.RespTimeValue: 18
    PortSamplesControl.Tick: 31
    PortSamplesControl.CounterWidth: 32 bits
    CC.ClassPortInfo.BaseVersion: 1
    CC.ClassPortInfo.ClassVersion: 2
    CC.ClassPortInfo.RespTimeValue: 18
    CongestionInfo.ControlTableCap: 2
    Mlnx.ClassPortInfo.BaseVersion: 1
    Mlnx.ClassPortInfo.ClassVersion: 1
    Mlnx.ClassPortInfo.RespTimeValue: 18
    CounterGroupInfo.NumCounterGroups: 2

router:
  like: adapter
  title: Generic router
  type: router

switch:
  like: adapter
  title: Generic switch
  type: switch
  derived:
    ports: 36
    NodeInfo.PartitionCap: 8
    SwitchInfo.LinearFDBCap: 49152
    SwitchInfo.MulticastFDBCap: 4096
    SwitchInfo.LifeTimeValue: 18
    SwitchInfo.PartitionEnforcementCap: 32
    SwitchInfo.InboundEnforcementCap: 1
    SwitchInfo.OutboundEnforcementCap: 1
    SwitchInfo.FilterRawInboundCap: 1
    SwitchInfo.FilterRawOutboundCap: 1
    PortInfo.CapabilityMask: 0x42500848
    PortInfo.VLCap: VL0
    PortInfo.GUIDCap: 1
    PortInfo.RespTimeValue: 19
    Perf.ClassPortInfo.CapabilityMask: 0x5300   # an adapter's, and AllPortSelect
    CongestionInfo.ControlTableCap: 0
    external-ports:
      PortInfo.LinkDownDefaultState: Polling
      PortInfo.MTUCap: 5
      PortInfo.VLCap: VL0-7
      PortInfo.VLArbitrationHighCap: 8
      PortInfo.VLArbitrationLowCap: 8
      PortInfo.VLStallCount: 7
      PortInfo.HOQLife: 16
      PortInfo.LocalPhyErrors: 8
      PortInfo.OverrunErrors: 8

# Mellanox adapters

connectx-3:
  title: ConnectX-3
  type: adapter
  oui: 0x0002c9
  pci-vendor: 0x15b3
  ids: [0x1003, 0x1007]
  ports: 2
  speed: fdr
  driver: mlx4
  derived:
    firmware: 2.42.5000
    board: MT_1090120019
    hca-type: MT4099
    NodeInfo.Revision: 1
    PortInfo.CapabilityMask: 0x02514868
    PortInfo.GUIDCap: 128
    Perf.ClassPortInfo.CapabilityMask: 0x1200

connectx-2:
  like: connectx-3
  title: ConnectX-2
  ids: [0x673c]
  speed: qdr
  derived:
    firmware: 2.9.1000
    board: MT_0D80120009
    hca-type: MT26428
    NodeInfo.Revision: 0xb0

connectx-4:
  title: ConnectX-4
  type: adapter
  oui: 0x0002c9
  pci-vendor: 0x15b3
  ids: [0x1013]
  ports: 1
  speed: edr
  PortInfo.CapabilityMask: 0x2651e848
  Perf.ClassPortInfo.CapabilityMask: 0x5a00
  derived:
    firmware: 12.28.2006
    board: MT_2180110032
    hca-type: MT4115
    PortInfo.CapabilityMask2: 0x0002
    PortInfo.VLCap: VL0-3

connectx-5:
  like: connectx-4
  title: ConnectX-5
  ids: [0x1017, 0x1019]
  derived:
    firmware: 16.35.3006
    board: MT_0000000010
    hca-type: MT4119

connectx-6:
  like: connectx-5
  title: ConnectX-6
  ids: [0x101b]
  speed: hdr
  width: [1x, 2x, 4x]
  PortInfo.CapabilityMask: 0xa651e848
  derived:
    firmware: 20.39.1002
    board: MT_0000000223
    hca-type: MT4123
    PortInfo.CapabilityMask2: 0x0032

connectx-7:
  like: connectx-6
  title: ConnectX-7
  ids: [0x1021]
  speed: ndr
  PortInfo.CapabilityMask: 0xa751e848
  PortInfo.CapabilityMask2: 0x0432
  derived:
    firmware: 28.39.1002
    board: MT_0000000838
    hca-type: MT4129

bluefield-3:
  like: connectx-7
  title: BlueField-3
  ids: [0xa2dc]
  PortInfo.CapabilityMask: 0xa751ec48
  derived:
    firmware: 32.39.2048
    board: MT_0000001010
    hca-type: MT41692

connectx-8:
  like: connectx-7
  title: ConnectX-8
  ids: [0x1023]
  speed: xdr
  planes: 4
  PortInfo.CapabilityMask: 0xa751ec48
  PortInfo.CapabilityMask2: 0x1c32
  derived:
    firmware: 40.44.1036
    board: MT_0000001167
    hca-type: MT4131

aggregation-node:
  like: connectx-6
  title: Aggregation node
  ids: [0xcf09]
  derived:
    firmware: 27.2010.6102
    hca-type: MT53001

# Mellanox switches and routers

infiniscale-iv:
  title: InfiniScale IV
  type: switch
  oui: 0x0002c9
  pci-vendor: 0x15b3
  ids: [0xbd36]
  ports: 36
  speed: qdr
  derived:
    firmware: 7.4.3000
    board: MT_0D00110003
    hca-type: MT48438
    NodeInfo.Revision: 0xa1
    Perf.ClassPortInfo.CapabilityMask: 0x1300

switchx:
  like: infiniscale-iv
  title: SwitchX
  ids: [0xc738]
  speed: fdr
  SwitchInfo.EnhancedPort0: 1
  derived:
    firmware: 9.4.5070
    board: MT_1010110020
    hca-type: MT51000
    NodeInfo.Revision: 0xa2
    PortInfo.CapabilityMask: 0x42504848

switch-ib:
  like: switchx
  title: Switch-IB
  ids: [0xcb20, 0xcf08]
  speed: edr
  SwitchInfo.EnhancedPort0: 0
  Perf.ClassPortInfo.CapabilityMask: 0x5300
  Perf.ClassPortInfo.CapabilityMask2: 0x2
  derived:
    firmware: 11.2008.3328
    board: MT_1880110032
    hca-type: MT52000
    NodeInfo.Revision: 0xa0
    PortInfo.CapabilityMask: 0x4450c848
    PortInfo.CapabilityMask2: 0x0002

quantum:
  like: switch-ib
  title: Quantum
  ids: [0xd2f0]
  ports: 41
  speed: hdr
  width: [1x, 2x, 4x]
  SwitchInfo.EnhancedPort0: 1
  derived:
    firmware: 27.2010.6102
    board: MT_0000000062
    hca-type: MT54000
    SwitchInfo.MulticastFDBCap: 8192
    PortInfo.CapabilityMask: 0xe450c848
    PortInfo.CapabilityMask2: 0x003b

quantum-2:
  like: quantum
  title: Quantum-2
  ids: [0xd2f2]
  ports: 65
  speed: ndr
  PortInfo.CapabilityMask: 0xe550d848
  PortInfo.CapabilityMask2: 0x043b
  PortInfo.VLCap: 0
  derived:
    firmware: 31.2012.1024
    board: MT_0000000577
    hca-type: MT54002

quantum-2-split:
  like: quantum-2
  title: Quantum-2, split
  ports: 129
  width: [1x, 2x]

quantum-3:
  like: quantum-2
  title: Quantum-3
  derived:
    ids: [0xd2f4]
    ports: 145
    speed: xdr
    firmware: 35.2014.2012
    hca-type: MT54004
    PortInfo.CapabilityMask2: 0x1c3b

q3400-router:
  like: connectx-7
  title: Q3400 router
  type: router
  ids: [0xc839]
  ports: 8
  derived:
    speed: xdr
    firmware: 35.2014.2012
    hca-type: MT51257

# RoCE adapters

netxtreme:
  title: NetXtreme
  type: adapter
  ethernet: true
  driver: bnxt_re
  pci-vendor: 0x14e4
  ids: [0x1750, 0x1606, 0x1614, 0x16c0, 0x16c1, 0x16c3, 0x16cf, 0x16d6, 0x16d7, 0x16d8, 0x16d9,
        0x16df, 0x16e2, 0x16e3, 0x16e5, 0x16eb, 0x16ed, 0x16ef, 0x16f0, 0x16f1, 0x1760, 0x1819,
        0xd800, 0xd802, 0xd804]
  max-inline: 96
  derived:
    oui: 0x000af7
    speed: edr
    firmware: 227.0.134.0
    board: BCM957508
    hca-type: BCM57508
    NodeInfo.PartitionCap: 1
    PortInfo.CapabilityMask: 0x041d0000
    PortInfo.VLCap: VL0
