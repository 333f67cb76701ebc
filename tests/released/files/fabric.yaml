version: 1
default: home
devices:
  acme: {like: connectx-5, title: Acme 100, oui: 0x00abcd, ids: [0x0100], PortInfo.GUIDCap: 4}
nodes:
  core: {device: quantum-2, ports: 4, description: 'rack #7 "top"', lid: 100}
  home: {device: connectx-7}
  dual: {device: connectx-3, description: Zürich café, lid: 32, lmc: 2}
  own: {device: acme, width: 1x, mtu: 2048}
ports:
  core/2: {PortCounters.SymbolErrorCounter: 77}
links:
  - home/1 -- core/1
  - dual/1 -- core/2
  - own/1 -- core/3
  - {ends: dual/2 -- core/4, state: down}
