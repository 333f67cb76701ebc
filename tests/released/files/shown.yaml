version: 1
default: home
devices:
  acme: {type: adapter, title: "Acme 100", driver: "mlx5", firmware: "16.35.3006", board: "MT_0000000010", hca-type: "MT4119",
    oui: 0xabcd, pci-vendor: 0x15b3, ids: [0x100], ports: 1, planes: 0, max-inline: 0, ethernet: false, speed: edr, width: [1x, 4x],
    "Subn.NodeInfo.BaseVersion": 0x1,
    "Subn.NodeInfo.ClassVersion": 0x1,
    "Subn.NodeInfo.PartitionCap": 0x80,
    "Subn.PortInfo.CapabilityMask": 0x2651e848,
    "Subn.PortInfo.GIDPrefix": 0xfe80000000000000,
    "Subn.PortInfo.LinkDownDefaultState": 0x2,
    "Subn.PortInfo.MTUCap": 0x5,
    "Subn.PortInfo.VLCap": 0x3,
    "Subn.PortInfo.VLArbitrationHighCap": 0x8,
    "Subn.PortInfo.VLArbitrationLowCap": 0x8,
    "Subn.PortInfo.GUIDCap": 0x4,
    "Subn.PortInfo.SubnetTimeOut": 0x12,
    "Subn.PortInfo.RespTimeValue": 0x10,
    "Subn.PortInfo.LocalPhyErrors": 0x8,
    "Subn.PortInfo.OverrunErrors": 0x8,
    "Perf.ClassPortInfo.BaseVersion": 0x1,
    "Perf.ClassPortInfo.ClassVersion": 0x1,
    "Perf.ClassPortInfo.CapabilityMask": 0x5a00,
    "Perf.ClassPortInfo.RespTimeValue": 0x12,
    "Perf.PortSamplesControl.Tick": 0x1f,
    "Perf.PortSamplesControl.CounterWidth": 0x4,
    "CC.ClassPortInfo.BaseVersion": 0x1,
    "CC.ClassPortInfo.ClassVersion": 0x2,
    "CC.ClassPortInfo.RespTimeValue": 0x12,
    "CC.CongestionInfo.ControlTableCap": 0x2,
    "Mlnx.ClassPortInfo.BaseVersion": 0x1,
    "Mlnx.ClassPortInfo.ClassVersion": 0x1,
    "Mlnx.ClassPortInfo.RespTimeValue": 0x12,
    "Mlnx.CounterGroupInfo.NumCounterGroups": 0x2,
    "Subn.PortInfo.CapabilityMask2": 0x2}
nodes:
  core: {device: quantum-2, ports: 4, description: "rack #7 \"top\"", guid: 0x0002c900ab000100, lid: 100}
  home: {device: connectx-7, guid: 0x0002c900ab000200, lid: 1}
  dual: {device: connectx-3, description: "Zürich café", guid: 0x0002c900ab000300, lid: 32, lmc: 2}
  own: {device: acme, guid: 0x00abcd00ab000400, lid: 2, width: 1x, mtu: 2048}
ports:
  core/2: {PortCountersExtended.SymbolErrorCounter: 77}
links:
  - core/1 -- home/1
  - core/2 -- dual/1
  - core/3 -- own/1
  - {ends: core/4 -- dual/2, state: down}
