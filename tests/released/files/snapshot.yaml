version: 1
default: home
nodes:
  home: {device: connectx-7, guid: 0x0002c900ab000200, lid: 1, PortCountersExtended.PortXmitData: 72, PortCountersExtended.PortRcvData: 72, PortCountersExtended.PortXmitPkts: 1, PortCountersExtended.PortRcvPkts: 1, PortCountersExtended.PortUnicastXmitPkts: 1, PortCountersExtended.PortUnicastRcvPkts: 1}
  "rack #7 \"top\"": {device: quantum-2, ports: 4, guid: 0x0002c900ab000100, lid: 100}
  "Zürich café": {device: connectx-3, guid: 0x0002c900ab000300, lid: 32, lmc: 2}
  own: {device: adapter, guid: 0x00abcd00ab000400, lid: 2, speed: [sdr, ddr, qdr, fdr, edr], width: 1x, mtu: 2048, NodeInfo.DeviceID: 0x0100, NodeInfo.VendorID: 0x00abcd, PortInfo.CapabilityMask: 0x2651e848, PortInfo.VLCap: 3, PortInfo.GUIDCap: 4, ClassPortInfo.CapabilityMask: 0x5a00, PortCountersExtended.PortXmitData: 504, PortCountersExtended.PortRcvData: 576, PortCountersExtended.PortXmitPkts: 7, PortCountersExtended.PortRcvPkts: 8, PortCountersExtended.PortUnicastXmitPkts: 7, PortCountersExtended.PortUnicastRcvPkts: 8}
ports:
  "rack #7 \"top\"/1": {PortCountersExtended.PortXmitData: 1440, PortCountersExtended.PortRcvData: 1512, PortCountersExtended.PortXmitPkts: 20, PortCountersExtended.PortRcvPkts: 21, PortCountersExtended.PortUnicastXmitPkts: 20, PortCountersExtended.PortUnicastRcvPkts: 21}
  "rack #7 \"top\"/2": {PortCountersExtended.SymbolErrorCounter: 77, PortCountersExtended.PortXmitData: 72, PortCountersExtended.PortRcvData: 72, PortCountersExtended.PortXmitPkts: 1, PortCountersExtended.PortRcvPkts: 1, PortCountersExtended.PortUnicastXmitPkts: 1, PortCountersExtended.PortUnicastRcvPkts: 1}
  "rack #7 \"top\"/3": {PortCountersExtended.PortXmitData: 72, PortCountersExtended.PortRcvData: 72, PortCountersExtended.PortXmitPkts: 1, PortCountersExtended.PortRcvPkts: 1, PortCountersExtended.PortUnicastXmitPkts: 1, PortCountersExtended.PortUnicastRcvPkts: 1}
  "Zürich café/1": {PortCountersExtended.PortXmitData: 720, PortCountersExtended.PortRcvData: 792, PortCountersExtended.PortXmitPkts: 10, PortCountersExtended.PortRcvPkts: 11, PortCountersExtended.PortUnicastXmitPkts: 10, PortCountersExtended.PortUnicastRcvPkts: 11}
links:
  - "home/1 -- rack #7 \"top\"/1"
  - "rack #7 \"top\"/2 -- Zürich café/1"
  - "rack #7 \"top\"/3 -- own/1"
