- enum: FanState
  values: {0: Stopped, 1: Turning}
- attribute: Fan
  class: Mlnx
  id: 0x7001
  size: 8
  source: a test
  fields:
    - {name: Speed, at: 0, bits: 16, unit: rpm, default: 0x1234}
    - {name: State, at: 16, bits: 4, enum: FanState}
    - {name: Label, at: 32, bits: 32, type: string}
