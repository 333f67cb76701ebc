# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Uses each part of the language once, and most names before they are defined.

- attribute: Gadget
  doc: A test attribute.
  class: Acme
  id: 0x0100
  size: 64
  variants: [old, new]
  fields:
    - {name: Kind, at: 0, bits: 4, enum: Colour, default: Green}
    - {name: Features, at: 4, bits: 4, flags: Feature}
    - {name: Enabled, at: 8, bits: 4, flags: Feature, limit: Features, set: {keep: 0, all: 15, none: 14, within: Features}}
    - {name: Level, at: 12, bits: 4, unit: steps, set: {min: 1, max: 9, up-to: Ceiling}}
    - {name: Ceiling, at: 16, bits: 4, valid-if: Features.Fast}
    - {name: Changed, at: 20, bits: 2, set: one-clears}
    - {name: Faults, at: 24, bits: 8, set: zero-clears, select: {Features: 2}}
    - {name: Detail, at: 32, bits: 8, when: {Kind: [Red, 4..6]}, set: true}
    - {name: Detail, at: 36, bits: 4, unless: {Kind: [1, 4..5, 6]}, handle: ShortDetail}
    - {name: Before, at: 40, bits: 8, variant: old}
    - {name: After, at: 40, bits: 8, variant: new, component: 3, match: mask}
    - {name: Even, at: 48, bits: 4, count: 2, stride: 8, set: true}
    - {name: Odd, at: 52, bits: 4, count: 2, stride: 8}
    - {name: Pairs, at: 64, struct: Pair, count: 2, set: true}
    - {name: Label, at: 96, bits: 32, type: string, set: true}
    - {name: Peer, at: 128, bits: 128, type: gid}
    - {name: Host, at: 256, bits: 128, type: ip}
    - {name: Blob, at: 384, bits: 32, type: bytes}
    - {name: Table, at: 416, bits: 8, count: 4, set: true}
    - {name: Secret, at: 448, bits: 64, type: key}

- class: Acme
  id: 0x30
  oui: 0xabcdef
  headers: [RMPP, Vendor]
  data-at: 40
  rmpp: true

- struct: Pair
  size: 2
  fields:
    - {name: Left, at: 4, bits: 4, default: 3}
    - {name: Right, at: 8, bits: 8}

- enum: Colour
  values: {1: Red, 2: Green, 3: "1024"}

- flags: Feature
  bits: {0: Fast, 1: Wide, 2: Quiet}
  values: {15: Everything}
